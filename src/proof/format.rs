//! A proof as bytes: version 1.

use std::io::{self, BufRead, Write};

use crate::game::{Board, Outcome, Player, Size, SquareSet};

pub(crate) const MAGIC: &[u8] = b"oxo-proof ";
const VERSION: &[u8] = b"1\n";
const NEWER: &str = "its format version is not 1, so it needs a newer Oxo";
const CONVERTED: &str = "its line ends were converted, as if it were text; copy it again as binary";
const PLAYERS: [Player; 2] = [Player::X, Player::O];
const VALUES: [Outcome; 3] = [Outcome::Win(Player::X), Outcome::Win(Player::O), Outcome::Draw];

/// What a proof proves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Statement {
    pub board: Board,
    pub first: Player,
    pub value: Outcome,
}

/// The marks in a game where the attacker is to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Claim {
    pub attacker: SquareSet,
    pub defender: SquareSet,
}

/// An earlier step, counted from 0, seen through a symmetry of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reference {
    pub step: u64,
    pub symmetry: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    Conclusion(Vec<Reference>),
    Pairing(Claim, Vec<[usize; 2]>),
    Hold(Claim, Vec<Reference>),
    Win(Claim, usize, Vec<Reference>),
}

/// FNV-1a. No step relies on it: it tells a damaged file from a wrong one.
#[derive(Clone, Copy, Debug)]
pub struct Checksum(pub u64);

impl Checksum {
    pub const START: Checksum = Checksum(0xcbf2_9ce4_8422_2325);

    pub fn add(&mut self, bytes: &[u8]) {
        self.0 = bytes
            .iter()
            .fold(self.0, |sum, &byte| (sum ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    }
}

fn set_bytes(size: Size) -> usize {
    size.squares().div_ceil(8) as usize
}

pub struct Writer<W> {
    out: W,
    set_bytes: usize,
    steps: u64,
    checksum: Checksum,
    bytes: Vec<u8>,
}

impl<W: Write> Writer<W> {
    pub fn new(out: W, Statement { board, first, value }: Statement) -> Writer<W> {
        let (size, set_bytes) = (board.size(), set_bytes(board.size()));
        let value = VALUES.iter().take_while(|&&other| other != value).count();
        let numbers = [size.rows(), size.columns(), size.line(), first as u32, value as u32]
            .map(|number| number as u8);
        let [x, o] = PLAYERS.map(|player| board.bitboard(player).to_le_bytes());
        let bytes = [MAGIC, VERSION, &numbers, &x[..set_bytes], &o[..set_bytes]].concat();
        Writer { out, set_bytes, steps: 0, checksum: Checksum::START, bytes }
    }

    /// Returns the step's number. The conclusion ends the file.
    pub fn write(&mut self, step: &Step) -> io::Result<u64> {
        let (kind, claim) = match step {
            Step::Conclusion(_) => (0, None),
            Step::Pairing(claim, _) => (1, Some(claim)),
            Step::Hold(claim, _) => (2, Some(claim)),
            Step::Win(claim, ..) => (3, Some(claim)),
        };
        self.bytes.push(kind);
        for set in claim.into_iter().flat_map(|claim| [claim.attacker, claim.defender]) {
            self.bytes.extend(&set.0.to_le_bytes()[..self.set_bytes]);
        }
        match step {
            Step::Pairing(_, pairs) => self.bytes.extend(
                [pairs.len()].iter().chain(pairs.as_flattened()).map(|&number| number as u8),
            ),
            Step::Conclusion(references) | Step::Hold(_, references) => {
                self.push_references(references)
            }
            Step::Win(_, square, references) => {
                self.bytes.push(*square as u8);
                self.push_references(references);
            }
        }
        self.checksum.add(&self.bytes);
        if kind == 0 {
            self.bytes.extend(self.checksum.0.to_le_bytes());
        }
        self.out.write_all(&self.bytes)?;
        self.bytes.clear();
        self.steps += 1;
        Ok(self.steps - 1)
    }

    fn push_references(&mut self, references: &[Reference]) {
        self.bytes.push(references.len() as u8);
        for reference in references {
            let mut number = (self.steps - reference.step) << 3 | reference.symmetry as u64;
            while number >= 0x80 {
                self.bytes.push(number as u8 | 0x80);
                number >>= 7;
            }
            self.bytes.push(number as u8);
        }
    }
}

#[derive(Debug)]
pub enum ReadError {
    Io(io::Error),
    Malformed(&'static str),
}

/// No count in a file is above 255, so none can ask for much memory.
pub struct Reader<R> {
    input: R,
    checksum: Checksum,
}

impl<R: BufRead> Reader<R> {
    pub fn new(input: R) -> Reader<R> {
        Reader { input, checksum: Checksum::START }
    }

    pub fn statement(&mut self) -> Result<Statement, ReadError> {
        let wrong_openings = [(MAGIC, "this is not an Oxo proof"), (&VERSION[..1], NEWER)];
        for (&expected, otherwise) in wrong_openings
            .into_iter()
            .flat_map(|(bytes, otherwise)| bytes.iter().map(move |byte| (byte, otherwise)))
        {
            (self.byte()? == usize::from(expected))
                .then_some(())
                .ok_or(ReadError::Malformed(otherwise))?;
        }
        match self.byte()? as u8 {
            b'\n' => {}
            b'\r' => return Err(ReadError::Malformed(CONVERTED)),
            _ => return Err(ReadError::Malformed(NEWER)),
        }
        let size = Size::new(self.byte()? as u32, self.byte()? as u32, self.byte()? as u32);
        let size = size.map_err(|_| ReadError::Malformed("no board has that size"))?;
        let (first, value) = (PLAYERS.get(self.byte()?), VALUES.get(self.byte()?));
        let board = Board::from_bitboards(
            size,
            self.number(set_bytes(size))?,
            self.number(set_bytes(size))?,
        );
        match (board, first, value) {
            (Some(board), Some(&first), Some(&value)) => Ok(Statement { board, first, value }),
            _ => Err(ReadError::Malformed("its board, first player or value is impossible")),
        }
    }

    /// The step that follows so many `earlier` ones. After the conclusion, the file must end.
    pub fn step(&mut self, size: Size, earlier: u64) -> Result<Step, ReadError> {
        let kind = self.byte()?;
        let mut set = || self.number(set_bytes(size)).map(SquareSet);
        let claim = if (1..=3).contains(&kind) {
            Some(Claim { attacker: set()?, defender: set()? })
        } else {
            None
        };
        match (kind, claim) {
            (1, Some(claim)) => {
                let pairs = (0..self.byte()?).map(|_| Ok([self.square(size)?, self.square(size)?]));
                Ok(Step::Pairing(claim, pairs.collect::<Result<_, _>>()?))
            }
            (2, Some(claim)) => Ok(Step::Hold(claim, self.references(earlier)?)),
            (3, Some(claim)) => Ok(Step::Win(claim, self.square(size)?, self.references(earlier)?)),
            (0, _) => {
                let (references, Checksum(expected)) = (self.references(earlier)?, self.checksum);
                let checksum = self.number(8)?;
                if !self.input.fill_buf().map_err(ReadError::Io)?.is_empty() {
                    Err(ReadError::Malformed("the file goes on after its end"))
                } else if checksum != expected {
                    Err(ReadError::Malformed("the checksum is wrong, so the file has been altered"))
                } else {
                    Ok(Step::Conclusion(references))
                }
            }
            _ => Err(ReadError::Malformed("there is no such kind of step")),
        }
    }

    fn references(&mut self, earlier: u64) -> Result<Vec<Reference>, ReadError> {
        (0..self.byte()?)
            .map(|_| {
                let mut number = 0;
                for shift in (0..56).step_by(7) {
                    let byte = self.byte()? as u64;
                    number |= (byte & 0x7f) << shift;
                    if byte < 0x80 {
                        let step = earlier.checked_sub(number >> 3).filter(|&step| step < earlier);
                        let reference =
                            step.map(|step| Reference { step, symmetry: number as usize % 8 });
                        return reference
                            .ok_or(ReadError::Malformed("it refers to no earlier step"));
                    }
                }
                Err(ReadError::Malformed("it has a reference of over eight bytes"))
            })
            .collect()
    }

    fn square(&mut self, size: Size) -> Result<usize, ReadError> {
        Some(self.byte()?)
            .filter(|&square| square < size.squares() as usize)
            .ok_or(ReadError::Malformed("it names a square beyond the board"))
    }

    fn byte(&mut self) -> Result<usize, ReadError> {
        self.number(1).map(|byte| byte as usize)
    }

    #[inline]
    fn number(&mut self, length: usize) -> Result<u64, ReadError> {
        let mut bytes = [0; 8];
        self.input.read_exact(&mut bytes[..length]).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => ReadError::Malformed("the file is cut short"),
            _ => ReadError::Io(error),
        })?;
        self.checksum.add(&bytes[..length]);
        Ok(u64::from_le_bytes(bytes))
    }
}
