//! Channels, clutter and uneven times.

use clips::{
    Augmentation, Channels, Cloud, Form, Point, PreparedClip, RankForm, Recipe, Scale, Timing,
    Voxels,
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn recipe(channels: &[&str], frames: usize, points: usize) -> Recipe {
    let mut recipe = Recipe { scale: Scale::Metres, ..Recipe::of_frames(frames, points) };
    recipe.sensing.channels = Channels::new(channels).unwrap();
    recipe
}

/// Each point is followed by its value, if the recipe has a channel.
fn prepared(recipe: &Recipe, frames: &[Vec<(Point, f32)>], times: Option<&[f64]>) -> PreparedClip {
    let storage = recipe.storage();
    let thin = |frame: &Vec<(Point, f32)>| {
        let (points, values): (Vec<_>, Vec<_>) = frame.iter().copied().unzip();
        let values = &values[..values.len() * storage.sensing.channels.len()];
        storage.thin_cloud(Cloud { points: &points, values }).unwrap()
    };
    let thin: Vec<_> = frames.iter().map(thin).collect();
    let timing = times.map_or(Timing::steady(thin.len(), 10.0).unwrap(), |t| Timing {
        times: t.into(),
        step: 0.1,
    });
    let clip = storage.assemble_timed(&thin.iter().collect::<Vec<_>>(), &timing).unwrap();
    assert_eq!(PreparedClip::from_bytes(&clip.to_bytes()).unwrap(), clip);
    clip
}

#[test]
fn a_value_stays_with_its_point_through_thinning_taming_and_augmentation() {
    let point = |at: usize| {
        (
            [at as f32 / 1e3, if at.is_multiple_of(2) { -0.5 } else { 0.5 }, 3.0],
            if at.is_multiple_of(2) { -2.0 } else { 2.0 },
        )
    };
    let mut frame: Vec<_> = (0..900).map(point).collect();
    frame.insert(0, ([4000.0; 3], 0.0));
    let voxels = Voxels { size: 0.05, augment_first: true };
    let augmentation =
        Augmentation { yaw: 1.0, scale: 0.2, gain: 0.5, dropout: 0.5, ..Default::default() };
    for form in [recipe(&[], 3, 32).form, Form::Ranks(RankForm { appearance_frames: 2, voxels })] {
        let recipe = Recipe { form, ..recipe(&["heat"], 3, 32) };
        let clip = prepared(&recipe, &vec![frame.clone(); 3], None);
        let input =
            recipe.training_input(&clip, &augmentation, ChaCha8Rng::seed_from_u64(0)).unwrap();
        for point in input.rows() {
            let value = point[point.len() - 1];
            assert!(value.abs() > 0.3 && value.signum() == point[1].signum(), "{point}");
        }
    }
    assert!(recipe(&["heat"], 3, 32).storage().thin(&[[1.0; 3]]).is_err());
    assert!(Channels::new(["v", "V"]).is_err() && Channels::new(["long".repeat(30)]).is_err());
}

#[test]
fn clutter_goes_with_or_without_velocity_and_a_still_body_stays() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let mut around =
        |middle: Point, reach: f32| middle.map(|value| value + rng.random_range(-reach..reach));
    let room: Vec<_> = (0..600).map(|_| around([0.0, 0.0, 6.0], 2.0)).collect();
    let mut frame = |_| -> Vec<_> {
        let body: Vec<_> = (0..20).map(|_| (around([0.0, 0.0, 2.0], 0.3), 0.4)).collect();
        room.iter().map(|&place| (around(place, 0.01), 0.0)).chain(body).collect()
    };
    let frames: Vec<_> = (0..20).map(&mut frame).collect();
    let noisy =
        |frame: &Vec<(Point, f32)>| frame.iter().map(|&(point, v)| (point, v + 0.02)).collect();
    let noisy: Vec<_> = frames.iter().map(noisy).collect();
    for (channels, frames) in [(&["doppler"][..], &frames), (&["doppler"], &noisy), (&[], &frames)]
    {
        let mut recipe = recipe(channels, 4, 16);
        recipe.sensing.declutter = true;
        let clip = prepared(&recipe, frames, None);
        assert!(
            clip.counts().all(|count| (16..=26).contains(&count)),
            "{:?}",
            clip.counts().collect::<Vec<_>>()
        );
        let nothing_moves = vec![frames[0][..9].to_vec(); 9];
        assert!(prepared(&recipe, &nothing_moves, None).counts().eq([9; 9]));
    }
}

#[test]
fn frames_are_drawn_evenly_in_time_and_a_radars_gap_is_empty() {
    let mut recipe = recipe(&["number"], 8, 1);
    let Form::Frames(form) = &mut recipe.form else { panic!("not frames") };
    form.density = true;
    let frames: Vec<_> = (0..4).map(|number| vec![([0.0, 0.0, 2.0], number as f32)]).collect();
    let lost = prepared(&recipe, &frames, Some(&[0.0, 0.1, 0.2, 0.7]));
    let empty = prepared(&recipe, &[&frames[..3], &vec![vec![]; 4], &frames[3..]].concat(), None);
    for clip in [lost, empty] {
        let input = recipe.input(&clip, 0).unwrap();
        let shown = input
            .rows()
            .into_iter()
            .map(|p| (((p[4] / 0.15).sinh() / 4.0).round() as u8, p[3] > 0.0));
        let expected = [0, 1, 2, 0, 0, 0, 0, 3]
            .into_iter()
            .zip([true, true, true, false, false, false, false, true]);
        assert!(shown.eq(expected) && (clip.measures().seconds - 0.8).abs() < 1e-6);
    }
}
