//! Changes a true proof a whole step at a time, so that it stays well formed and only its logic breaks.

use arbitrary::Arbitrary;
use oxo_judge::fuzzing::{Reader, Reference, SquareSet, Statement, Step, Writer};
use oxo_judge::{Outcome, Player};

use crate::common::skipping::done;

#[derive(Arbitrary, Debug)]
pub(super) struct Edit {
    /// Counted back from the conclusion.
    step: u8,
    change: Change,
    /// Which square, pair or reference it concerns.
    which: u8,
}

#[derive(Arbitrary, Debug)]
enum Change {
    ToggleAttacker,
    ToggleDefender,
    Move,
    DropPart,
    Cite { distance: u8, symmetry: u8 },
    HoldForWin,
    DropStep,
    Value,
}

pub(super) struct Proof {
    pub statement: Statement,
    pub steps: Vec<Step>,
}

fn references(step: &mut Step) -> Option<&mut Vec<Reference>> {
    match step {
        Step::Conclusion(cited) | Step::Hold(_, cited) | Step::Win(_, _, cited) => Some(cited),
        Step::Pairing(..) => None,
    }
}

impl Proof {
    pub fn read(bytes: &[u8]) -> Proof {
        let mut reader = Reader::new(bytes);
        let (statement, mut steps) = (reader.statement().expect("it is a true proof"), Vec::new());
        while !matches!(steps.last(), Some(Step::Conclusion(_))) {
            let step = reader.step(statement.board.size(), steps.len() as u64);
            steps.push(step.expect("it is a true proof"));
        }
        Proof { statement, steps }
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut writer = Writer::new(&mut bytes, self.statement);
        for step in &self.steps {
            writer.write(step).expect("writing to memory succeeds");
        }
        bytes
    }

    pub fn apply(&mut self, Edit { step, change, which }: &Edit) {
        let index = self.steps.len() - 1 - usize::from(*step) % self.steps.len();
        let which = usize::from(*which);
        let square = which % self.statement.board.size().squares() as usize;
        let toggle = |set: &mut SquareSet| set.0 ^= 1 << square;
        match (change, &mut self.steps[index]) {
            (Change::Value, _) => {
                let values = [Outcome::Win(Player::X), Outcome::Win(Player::O), Outcome::Draw];
                self.statement.value = values[which % 3];
            }
            (
                Change::ToggleAttacker,
                Step::Pairing(it, _) | Step::Hold(it, _) | Step::Win(it, ..),
            ) => toggle(&mut it.attacker),
            (
                Change::ToggleDefender,
                Step::Pairing(it, _) | Step::Hold(it, _) | Step::Win(it, ..),
            ) => toggle(&mut it.defender),
            (Change::Move, Step::Win(_, played, _)) => *played = square,
            (Change::Move, Step::Pairing(_, pairs)) if !pairs.is_empty() => pairs[0][0] = square,
            (Change::DropPart, Step::Pairing(_, pairs)) if !pairs.is_empty() => {
                pairs.remove(which % pairs.len());
            }
            (Change::DropPart, step) => {
                if let Some(cited) = references(step).filter(|cited| !cited.is_empty()) {
                    cited.remove(which % cited.len());
                }
            }
            (Change::Cite { distance, symmetry }, step) if index > 0 => {
                let Some(cited) = references(step) else { return done() };
                let earlier = (index - 1 - usize::from(*distance) % index) as u64;
                cited.truncate(which);
                cited.push(Reference { step: earlier, symmetry: usize::from(symmetry % 8) });
            }
            (Change::HoldForWin, Step::Win(claim, _, cited)) => {
                self.steps[index] = Step::Hold(*claim, cited.clone())
            }
            (Change::HoldForWin, Step::Hold(claim, cited)) => {
                self.steps[index] = Step::Win(*claim, square, cited.clone())
            }
            (Change::DropStep, Step::Pairing(..) | Step::Hold(..) | Step::Win(..)) => {
                self.drop_step(index)
            }
            _ => {}
        }
    }

    /// Later steps no longer cite it, and still cite the same others.
    fn drop_step(&mut self, index: usize) {
        self.steps.remove(index);
        for cited in self.steps.iter_mut().filter_map(references) {
            cited.retain(|reference| reference.step != index as u64);
            cited.iter_mut().filter(|it| it.step > index as u64).for_each(|it| it.step -= 1);
        }
    }
}
