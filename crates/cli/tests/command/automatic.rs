//! `fit DATA` with no flags.

use crate::folder::{Folder, assert_near, at};

#[test]
fn fits_the_example_tables() {
    let folder = Folder::new();
    for (data, score, least) in
        [("concrete.csv", "test/r2", 0.88), ("penguins.csv --target species", "test/accuracy", 0.97)]
    {
        let good = (0..5).filter(|seed| at(&folder.json(&format!("fit {data} --seed {seed}")), score) >= least);
        assert_eq!(good.take(3).count(), 3, "{data}");
    }
}

#[test]
fn holds_up_on_awkward_tables() {
    type Row = fn(usize, &mut dyn FnMut() -> f64) -> (Vec<f64>, f64);
    // Each case has the share of the target's variance that a sound model explains, noise and rows allowing.
    let cases: [(&str, usize, f64, Row); 5] = [
        ("ten rows", 10, 0.97, |_, uniform| {
            let x = uniform();
            (vec![x], 3.0 * x + 0.1 * uniform())
        }),
        ("wide", 50, 0.9, |_, uniform| {
            let (p, q) = (uniform(), uniform());
            ((0..400).map(|k| p * f64::from(k).sin() + q * f64::from(k).cos() + 0.3 * uniform()).collect(), p - q)
        }),
        ("skewed", 300, 0.95, |_, uniform| {
            let (p, q) = (uniform(), uniform());
            (vec![(7.0 * p).exp(), q], p + q * q)
        }),
        ("one wild cell", 150, 0.97, |row, uniform| {
            let (p, q) = (uniform(), uniform());
            (vec![if row == 120 { 99999.0 } else { p }, q], (2.0 * p).sin() + q)
        }),
        ("steps", 1500, 0.95, |_, uniform| {
            let (p, q) = (uniform(), uniform());
            (vec![p, q, uniform()], (4.0 * p).floor().rem_euclid(2.0) + f64::from(q > 0.3) + 0.1 * uniform())
        }),
    ];
    let folder = Folder::new();
    for (name, rows, least, row) in cases {
        let header = (0..row(0, &mut || 0.0).0.len()).map(|k| format!("x{k},")).collect::<String>() + "y";
        for (file, rows) in [("train.csv", rows), ("new.csv", 100)] {
            folder.table(file, &header, rows, |index, uniform| {
                let (inputs, target) = row(index, uniform);
                inputs.iter().map(|x| format!("{x},")).collect::<String>() + &target.to_string()
            });
        }
        let r2 = at(&folder.json("fit train.csv --test new.csv"), "test/r2");
        assert!(r2 >= least, "{name}: {r2}");
    }
}

#[test]
fn is_no_worse_than_the_linear_baseline_on_a_noisy_line_or_pure_noise() {
    let folder = Folder::new();
    for slope in [0.0, 1.0] {
        for (file, rows) in [("train.csv", 80), ("new.csv", 2000)] {
            folder.table(file, "a,b,c,y", rows, |_, uniform| {
                let a = uniform();
                format!("{a},{},{},{}", uniform(), uniform(), slope * a + uniform())
            });
        }
        let summary = folder.json("fit train.csv --test new.csv");
        assert!(at(&summary, "test/rmse") < 1.05 * at(&summary, "baseline/rmse"));
    }
}

#[test]
fn constant_and_far_offset_targets_keep_their_digits() {
    let folder = Folder::new();
    for (offset, slope) in [(42.5, 0.0), (1e9, 1.0)] {
        folder.table("rows.csv", "x,y", 40, |row, _| format!("{row},{}", offset + slope * row as f64 / 40.0));
        folder.ok("fit rows.csv --test 0");
        assert_near(
            folder.ok("predict rows.model.json --at x=20").numbers("predicted_y")[0],
            offset + slope / 2.0,
            slope * 1e-3,
        );
    }
}

#[test]
fn intervals_and_probabilities_are_honest() {
    let folder = Folder::new();
    for (file, rows) in [("train.csv", 1200), ("new.csv", 4000)] {
        folder.table(file, "x,chance,y,won", rows, |_, uniform| {
            let x = uniform();
            format!(
                "{x},{},{},{}",
                0.5 + 0.4 * x,
                (3.0 * x).sin() + 0.2 * (uniform() + uniform()),
                u8::from(uniform() < 0.8 * x)
            )
        });
    }
    folder.ok("fit train.csv --inputs x --target y --test 0 --effort quick");
    let ran = folder.ok("predict train.model.json new.csv --interval 0.9");
    let bounds = ran.numbers("lower_y").into_iter().zip(ran.numbers("upper_y"));
    assert_near(
        bounds.zip(ran.numbers("y")).filter(|((low, high), y)| (low..=high).contains(&y)).count() as f64 / 4000.0,
        0.9,
        0.03,
    );
    folder.ok("fit train.csv --inputs x --target won --test 0 --effort quick");
    let ran = folder.ok("predict train.model.json new.csv");
    assert!(
        ran.numbers("prob_1").iter().zip(ran.numbers("chance")).map(|(p, chance)| (p - chance).abs()).sum::<f64>()
            / 4000.0
            < 0.04
    );
}

#[test]
fn effort_sets_the_work_and_simple_states_its_cost() {
    let folder = Folder::new();
    let work = |effort| at(&folder.json(&format!("fit concrete.csv --effort {effort}")), "work");
    assert!(work("quick") < 0.6 * work("normal"));
    let simple = folder.json("fit concrete.csv --simple --effort quick");
    assert!(simple["members"] == 1 && at(&simple, "weights") < 150.0 && at(&simple, "test/r2") > 0.8);
    assert!(at(&simple, "committee/rmse") < at(&simple, "test/rmse"));
}
