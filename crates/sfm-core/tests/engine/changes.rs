//! What can be changed while a simulation runs.

use approx::assert_relative_eq;
use sfm_core::{DVec2, Intent, Walls};

use crate::{by_id, person, points, rectangle, run_until, simulation};

#[test]
fn an_added_wall_holds_a_walker_until_it_is_removed() {
    let corridor = Walls::builder().outline(&rectangle([0.0; 2], [30.0, 2.0]));
    let mut walker = simulation(corridor, 0.01, &[person([1.0, 1.0], [0.0; 2])]);
    let [near, far] = [4.0, 8.0].map(|x| walker.add_wall(&points(&[[x, 0.0], [x, 2.0]])).unwrap());
    walker.steer(|_, _| Intent::walk(DVec2::X, 1.0));
    for (wall, x, until) in [(near, 4.0, 10.0), (far, 8.0, 20.0)] {
        run_until(&mut walker, until);
        assert_relative_eq!(by_id(&walker)[0].position.x, x - 0.45, epsilon = 0.05);
        assert!(walker.remove_wall(wall) && !walker.remove_wall(wall));
    }
    run_until(&mut walker, 30.0);
    assert!(by_id(&walker)[0].position.x > 16.0);
}

#[test]
fn someone_who_is_braced_gives_way_only_along_their_direction() {
    let pair = [person([0.0, 0.1], [0.0; 2]), person([2.0, 0.0], [0.0; 2])];
    let mut pair = simulation(Walls::builder(), 0.01, &pair);
    pair.steer(|person, _| match person.position.x < 1.0 {
        true => Intent::walk(DVec2::X, 1.0),
        false => Intent::walk(DVec2::Y, 1e-6).braced(),
    });
    run_until(&mut pair, 6.0);
    let place = by_id(&pair)[1].position;
    assert!(place.x == 2.0 && place.y < -0.1, "{place}");
}

#[test]
fn people_see_their_neighbours_but_not_through_walls() {
    let wall = Walls::builder().thin_wall(&points(&[[-5.0, 0.4], [5.0, 0.4]]));
    let people = [[0.0, 0.0], [0.9, 0.0], [0.0, 0.8]].map(|at| person(at, [0.5, 0.0]));
    let mut crowd = simulation(wall, 1e-4, &people);
    crowd.step().unwrap();
    let seen = std::sync::Mutex::new(Vec::new());
    crowd.steer_among(|person, neighbours, _| {
        if person.position.length() < 0.1 {
            seen.lock().unwrap().extend(neighbours.iter());
        }
        Intent::stand().with_radius(0.1)
    });
    let [other] = seen.into_inner().unwrap()[..] else {
        panic!("not one neighbour")
    };
    assert!(other.offset.abs_diff_eq(DVec2::new(0.9, 0.0), 1e-4));
    assert_relative_eq!(other.velocity.x, 0.5, epsilon = 1e-2);
    assert_relative_eq!(other.radius, 0.25, epsilon = 1e-6);
    assert_relative_eq!(by_id(&crowd)[0].radius, 0.1, epsilon = 1e-6);
}

#[test]
fn an_id_finds_its_person_however_people_are_sorted_and_nobody_once_they_are_gone() {
    let mut crowd = simulation(Walls::builder(), 0.01, &[]);
    let ids = [0.0, 3.0, 6.0].map(|y| crowd.add(person([y, y], [0.0; 2]), ()).unwrap());
    crowd.steer(|person, _| Intent::walk(-person.position, 2.0));
    run_until(&mut crowd, 1.0);
    assert!(crowd.remove(ids[0]).is_some());
    let newcomer = crowd.add(person([-9.0, -9.0], [0.0; 2]), ()).unwrap();
    run_until(&mut crowd, 2.0);
    assert!(crowd.remove(ids[0]).is_none() && crowd.person(ids[0]).is_none() && crowd.count() == 3);
    assert_eq!(
        crowd.person(newcomer).unwrap().0.position,
        DVec2::splat(-9.0)
    );
    assert!(crowd.person(ids[2]).unwrap().0.position.x > 3.0);
}

#[test]
fn more_people_can_come_and_go_than_fit_at_once() {
    let mut floor = simulation(Walls::builder(), 0.01, &[]);
    for expected in 0..=sfm_core::MAX_PEOPLE as u64 {
        let id = floor.add(person([0.0; 2], [0.0; 2]), ()).unwrap();
        assert!(id == expected && floor.remove(id).is_some());
        if id.is_multiple_of(1000) {
            floor.step().unwrap();
        }
    }
}

#[test]
fn two_people_on_one_spot_part() {
    let mut pair = simulation(Walls::builder(), 0.01, &[person([1.0; 2], [0.0; 2]); 2]);
    run_until(&mut pair, 2.0);
    assert!(by_id(&pair)[0].position.distance(by_id(&pair)[1].position) > 0.5);
}
