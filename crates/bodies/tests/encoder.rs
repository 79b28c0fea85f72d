//! The built-in body encoder, on synthetic people.

use bodies::{Motion, Repertoire, Snapshot};
use joints::{BodyEncoder, follow};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

#[test]
fn it_finds_joints_to_a_few_centimetres_wherever_the_person_stands() {
    let (encoder, actions) = (BodyEncoder::built_in().unwrap(), Motion::actions());
    let poses = Repertoire::of(actions.iter().map(|action| &action.1)).unwrap();
    let rng = &mut ChaCha8Rng::seed_from_u64(0);
    let mut errors = Vec::new();
    for Snapshot { points, joints } in (0..60).map(|_| Snapshot::random(&poses, rng)) {
        let moved: Vec<_> = points.iter().map(|&[x, y, z]| [x + 2.0, y, z + 1.0]).collect();
        for (found, [x, y, z]) in follow(&[encoder.guess(&moved).unwrap()])[0].iter().zip(joints) {
            errors.push((found[0] - x - 2.0).hypot(found[1] - y).hypot(found[2] - z - 1.0));
        }
    }
    errors.sort_by(f32::total_cmp);
    assert!(errors[errors.len() / 2] < 0.06, "{}", errors[errors.len() / 2]);
    assert!(encoder.guess(&[]).is_err());
    assert!(encoder.guess(&[[f32::NAN; 3]; 99]).is_err());
}
