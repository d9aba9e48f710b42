//! Simulated tables of trials from four to six animals, each with two to eight repeats.

use super::{Case, Trial, step};
use rand::RngExt;

/// Of one trial about its animal's own mean.
const SCATTER: f64 = 0.1;

impl Trial {
    fn repeats(&mut self) -> usize {
        self.random.random_range(2..=8)
    }

    fn trials(&mut self, header: &str, rows: Vec<String>) {
        self.files.push(("model.csv".into(), format!("{header}\n{}\n", rows.join("\n"))));
    }

    /// Three animals in each of two groups, which differ by 0.3.
    fn two_groups(&mut self, between: f64) {
        let mut rows = Vec::new();
        for animal in 0..6 {
            let (group, own) = (animal % 2, between * self.normal());
            for _ in 0..self.repeats() {
                rows.push(format!(
                    "{animal},{},{}",
                    ["a", "b"][group],
                    1.0 + 0.3 * group as f64 + own + SCATTER * self.normal()
                ));
            }
        }
        self.trials("animal,group,speed", rows);
    }

    /// Five animals that each answer three conditions in their own way. One misses the last.
    fn conditions(&mut self) {
        let mut rows = Vec::new();
        for animal in 0..5 {
            let own = 0.2 * self.normal();
            for (condition, effect) in
                [("a", 0.0), ("b", 0.3), ("c", -0.1)].into_iter().take(if animal == 0 { 2 } else { 3 })
            {
                let level = 1.0 + own + effect + 0.1 * self.normal();
                for _ in 0..self.repeats() {
                    rows.push(format!("{animal},{condition},{}", level + SCATTER * self.normal()));
                }
            }
        }
        self.trials("animal,condition,speed", rows);
    }

    /// Four animals, each with its own line about a slope of 0.5.
    fn slopes(&mut self) {
        let mut rows = Vec::new();
        for animal in 0..4 {
            let (own, slope) = (0.3 * self.normal(), 0.5 + 0.2 * self.normal());
            for load in (0..2 + self.repeats()).map(|load| 0.4 * load as f64) {
                rows.push(format!("{animal},{load},{}", 1.0 + own + slope * load + SCATTER * self.normal()));
            }
        }
        self.trials("animal,load,speed", rows);
    }

    /// Gapes that go with length, in so many animals of two stages. The later one's are 1.2 times as wide.
    fn gapes(&mut self, animals: usize) {
        let mut rows = Vec::new();
        for animal in 0..animals {
            let (stage, length, own) = (animal % 2, 30.0 * 1.2f64.powi(animal as i32), 0.1 * self.normal());
            for _ in 0..self.repeats() {
                let gape = 0.1 * length * [1.0, 1.2][stage] * (own + SCATTER * self.normal()).exp();
                rows.push(format!("{animal},{},{length},{gape}", ["a", "b"][stage]));
            }
        }
        self.trials("animal,stage,length (mm),gape (mm)", rows);
    }
}

pub(super) fn all() -> Vec<Case> {
    let case = |name, simulate, options: &str, truths| Case {
        name,
        simulate,
        steps: vec![step("model", "mixed-model", options)],
        truths,
        is_wide: false,
    };
    let two_groups = "formula = 'speed ~ group + (1 | animal)'";
    let conditions = &[("model[b vs a].mean_difference", 0.3), ("model[c].mean", 0.9)];
    let through = "columns = { x = 'length', y = 'gape' }; specimen_by = 'animal'; group_by = 'stage'";
    vec![
        case(
            "`mixed-model`, two groups of 3 animals",
            |trial| trial.two_groups(0.15),
            two_groups,
            &[("model[b vs a].mean_difference", 0.3), ("model[animal].sd", 0.15), ("model.residual_sd", SCATTER)],
        ),
        Case {
            is_wide: true,
            ..case(
                "`mixed-model`, the same with animals that hardly differ",
                |trial| trial.two_groups(0.02),
                two_groups,
                &[("model[b vs a].mean_difference", 0.3), ("model[animal].sd", 0.02)],
            )
        },
        case(
            "`mixed-model`, 5 animals in 3 conditions",
            Trial::conditions,
            "formula = 'speed ~ condition + (1 | animal/condition)'",
            conditions,
        ),
        case(
            "`mixed-model`, the same merged by `specimen_by`",
            Trial::conditions,
            "formula = 'speed ~ condition'; specimen_by = 'animal'",
            conditions,
        ),
        case(
            "`mixed-model`, a slope for each of 4 animals",
            Trial::slopes,
            "formula = 'speed ~ load + (load | animal)'",
            &[("model[load].estimate", 0.5), ("model[animal].sd", 0.3), ("model[animal].slope_sd", 0.2)],
        ),
        case(
            "`mixed-model`, 6 animals, allowing for length",
            |trial| trial.gapes(6),
            "formula = 'ln(gape) ~ ln(length) + stage + (1 | animal)'",
            &[("model[b vs a].mean_ratio", 1.2), ("model[ln(length)].estimate", 1.0)],
        ),
        Case {
            steps: vec![step("model", "power-law", through)],
            ..case(
                "`power-law` through two groups of 6 animals",
                |trial| trial.gapes(12),
                "",
                &[("model[a].exponent", 1.0), ("model[b vs a].exponent_difference", 0.0)],
            )
        },
    ]
}
