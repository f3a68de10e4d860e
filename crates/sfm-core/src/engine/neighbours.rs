//! The neighbour lists, read one person at a time.

use glam::DVec2;

use super::block::{FixedPoint, Record};
use super::share::Share;
use crate::{LANES, Neighbour};

/// What everybody could see after the last step.
pub(crate) struct Surroundings<'a> {
    pub(super) shares: &'a [Share],
    pub(super) per_share: usize,
    /// The places that have lists.
    pub(super) listed: usize,
    /// By block, a bit for each lane.
    pub(super) braced: &'a [u16],
    pub(super) records: &'a [Record],
    pub(super) fixed_point: &'a FixedPoint,
}

/// Those near a person who is being steered. It costs nothing unless it is read.
#[derive(Clone, Copy)]
pub struct Neighbours<'a> {
    surroundings: &'a Surroundings<'a>,
    place: usize,
    own_radius: f64,
}

impl Surroundings<'_> {
    pub fn of(&self, place: usize, own_radius: f64) -> Neighbours<'_> {
        Neighbours {
            surroundings: self,
            place,
            own_radius,
        }
    }
}

impl<'a> Neighbours<'a> {
    /// Everybody in sight within the force model's reach, and some a little further. Someone who
    /// was added since the last step neither sees nor is seen.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Neighbour> + 'a {
        let Surroundings {
            shares,
            per_share,
            listed,
            braced,
            records,
            fixed_point,
        } = *self.surroundings;
        let (index, lane) = (self.place / LANES, self.place % LANES);
        let lists =
            (self.place < listed).then(|| shares[index / per_share].lists.get(index % per_share));
        let (rows, opposition) =
            lists.map_or((&[][..], &[][..]), |lists| (lists.people, lists.opposition));
        rows.iter().enumerate().filter_map(move |(number, row)| {
            let place = row.place[lane] as usize;
            let other = &records[place];
            (row.touch[lane] > 0.0 && !other[2].is_nan()).then(|| Neighbour {
                offset: fixed_point.between(&records[self.place], other),
                velocity: DVec2::new(other[2].into(), other[3].into()),
                radius: f64::from(row.touch[lane]) - self.own_radius,
                braced: braced[place / LANES] >> (place % LANES) & 1 == 1,
                opposition: opposition.get(number).map_or(0.0, |row| row[lane].into()),
            })
        })
    }
}
