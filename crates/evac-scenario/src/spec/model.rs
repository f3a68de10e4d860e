use super::distribution::Distribution;

spec! {
    /// A preset and changes to it. [`sfm_core::Parameters`] and [`sfm_core::LookAhead`] give the
    /// equations and the ranges.
    ModelSpec {
        /// `design` (the default), `measured` or `helbing2000`.
        preset: String,
        /// With false, bodies have no stiffness and no friction.
        contact: bool,
        /// A, in N.
        strength: f64,
        /// B, in m.
        range: f64,
        /// A for walls.
        wall_strength: f64,
        /// B for walls.
        wall_range: f64,
        /// k, in kg/s².
        stiffness: f64,
        /// κ, in kg/(m s).
        friction: f64,
        /// τ, in s.
        relaxation_time: f64,
        /// The gap beyond which nobody is noticed.
        sight: f64,
        /// The cosine of half the field of view.
        focus: f64,
        /// The crowding that halves the speed.
        tolerance: f64,
        /// How suddenly it does.
        sharpness: f64,
        /// The share of the speed that is left in the densest crowd.
        creep: f64,
        /// How readily people step aside for oncomers.
        evasion: f64,
        /// The most people a second per metre of effective width at any opening.
        specific_flow: f64,
        /// The pressure at which people who walk stop pushing, in N/m.
        push_limit: f64,
        /// The standard deviation of the random change in velocity over a second.
        noise: f64,
        /// Whether pressure injures people.
        injuries: bool,
        /// The pressure that does; 1,600 N/m with `injuries`.
        injury_pressure: f64,
        /// The default for a run.
        time_step: f64,
        /// The default for groups.
        desired_speed: Distribution,
        /// Likewise.
        radius: Distribution,
        /// Likewise.
        mass: Distribution,
    }
}

spec! {
    /// How a scenario is run.
    RunSpec {
        /// When a run is stopped; after four hours by default.
        max_time: f64,
        /// By default the preset's.
        time_step: f64,
        ; exactly
        /// The first seed; 1 by default.
        seed: u64,
    }
}
