//! Symbol resolution: finds the sources that a program needs, as a linker finds the members of a static library.
//!
//! A program starts as its main source. While it needs a symbol that another source defines, that source is added.
//! Where several sources define the symbol, each choice gives a program of its own.

use crate::referee::find::fingerprint::fingerprint;
use crate::referee::find::project::distance;
use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;
use std::path::{Path, PathBuf};

/// One main source is built in at most this many ways. Those that use the nearest files come first.
pub const MOST_CHOICES: usize = 16;
/// The search stops after this many combinations, since their number can grow exponentially.
const MOST_COMBINATIONS: usize = 256;

/// A compilation unit: one source, with the symbols that it defines and needs. In Java, the symbols are classes.
pub struct Unit {
    pub source: PathBuf,
    pub defines: BTreeSet<String>,
    /// The symbols that several units may define without a conflict, such as inline functions.
    pub defines_weakly: BTreeSet<String>,
    pub needs: BTreeSet<String>,
    /// A hash of the unit's contents. There is nothing to choose between units that have the same one.
    pub fingerprint: u64,
}

pub struct Choices {
    /// The units of each program, as indices. The main unit is the first.
    pub programs: Vec<Vec<usize>>,
    /// Whether there were more programs than [`MOST_CHOICES`].
    pub are_cut_short: bool,
}

impl Unit {
    /// Makes a unit that has no symbols yet.
    pub fn new(source: &Path, contents: impl Hash) -> Unit {
        Unit {
            source: source.into(),
            defines: BTreeSet::new(),
            defines_weakly: BTreeSet::new(),
            needs: BTreeSet::new(),
            fingerprint: fingerprint(contents),
        }
    }

    fn has(&self, symbol: &str) -> bool {
        self.defines.contains(symbol) || self.defines_weakly.contains(symbol)
    }

    fn conflicts_with(&self, other: &Unit) -> bool {
        !self.defines.is_disjoint(&other.defines)
    }
}

/// Returns the programs that can be made from one source.
///
/// `mains` are that source's units. A C source has two if it was also compiled as C++. Only the units for which
/// `is_a_part` holds are added to a program.
pub fn choices(mains: &[usize], units: &[Unit], is_a_part: impl Fn(&Unit) -> bool) -> Choices {
    let mut programs: Vec<Vec<usize>> = Vec::new();
    let mut are_cut_short = false;
    let sources = |program: &[usize]| BTreeSet::from_iter(program.iter().map(|&unit| &units[unit].source));
    for &main in mains {
        let mut search = Search::new(main, units, &is_a_part);
        search.extend(&mut vec![main]);
        are_cut_short |= search.combinations.len() == MOST_COMBINATIONS;
        // If every combination has a fault, the least faulty are kept, so that the linker can say what is wrong.
        let fewest = search.combinations.iter().map(|program| search.faults(program)).min();
        for program in search.combinations.iter().filter(|program| Some(search.faults(program)) == fewest) {
            if !programs.iter().any(|known| sources(known) == sources(program)) {
                programs.push(program.clone());
            }
        }
    }
    are_cut_short |= programs.len() > MOST_CHOICES;
    programs.truncate(MOST_CHOICES);
    Choices { programs, are_cut_short }
}

/// A depth-first search through the choices between definitions.
struct Search<'a> {
    units: &'a [Unit],
    /// For each symbol, the parts that define it, with the nearest to the main source first.
    providers: HashMap<&'a str, Vec<usize>>,
    /// The sets of units to which nothing more can be added.
    combinations: Vec<Vec<usize>>,
}

impl<'a> Search<'a> {
    fn new(main: usize, units: &'a [Unit], is_a_part: impl Fn(&Unit) -> bool) -> Search<'a> {
        let main = &units[main].source;
        let mut parts: Vec<usize> = (0..units.len()).filter(|&unit| is_a_part(&units[unit])).collect();
        // Among equally near files, an original has a shorter name than its backup, such as `week - Copy.c`.
        parts.sort_by_key(|&unit| (distance(main, &units[unit].source), units[unit].source.as_os_str().len()));

        // In a folder of versions, `v2/week.c` belongs to `v2/main.c`. It is offered to `v1/main.c` only as a last
        // resort.
        let namesakes =
            Vec::from_iter(units.iter().map(|unit| &unit.source).filter(|it| it.file_name() == main.file_name()));
        let is_anothers = |&part: &usize| {
            let part = &units[part].source;
            namesakes.iter().any(|other| distance(other, part) < distance(main, part))
        };
        let (anothers, own): (Vec<usize>, Vec<usize>) = parts.into_iter().partition(is_anothers);
        let by_symbol = |parts: Vec<usize>| {
            let mut providers: HashMap<&str, Vec<usize>> = HashMap::new();
            for part in parts {
                for symbol in units[part].defines.iter().chain(&units[part].defines_weakly) {
                    providers.entry(symbol).or_default().push(part);
                }
            }
            providers
        };
        let mut providers = by_symbol(anothers);
        providers.extend(by_symbol(own));
        Search { units, providers, combinations: Vec::new() }
    }

    fn extend(&mut self, program: &mut Vec<usize>) {
        if self.combinations.len() == MOST_COMBINATIONS {
            return;
        }
        let next = self.unmet_needs(program).map(|symbol| self.options(symbol, program)).find(|it| !it.is_empty());
        let Some(options) = next else { return self.combinations.push(program.clone()) };
        for unit in options {
            program.push(unit);
            self.extend(program);
            program.pop();
        }
    }

    /// Returns the symbols that a program needs and lacks, and that some part defines. The system's libraries are left
    /// to define all others.
    fn unmet_needs<'s>(&'s self, program: &'s [usize]) -> impl Iterator<Item = &'s str> {
        let needs = program.iter().flat_map(|&unit| &self.units[unit].needs).map(String::as_str);
        needs.filter(|symbol| {
            self.providers.contains_key(symbol) && !program.iter().any(|&unit| self.units[unit].has(symbol))
        })
    }

    /// Returns the parts that are worth adding to a program to define a symbol.
    fn options(&self, symbol: &str, program: &[usize]) -> Vec<usize> {
        let in_program = || program.iter().map(|&unit| &self.units[unit]);
        let mut available = self.providers[symbol].clone();
        available.retain(|&part| !in_program().any(|unit| unit.source == self.units[part].source));

        let mut options: Vec<usize> = Vec::new();
        for &number in &available {
            let part = &self.units[number];
            let is_a_repeat = options.iter().any(|&option| self.units[option].fingerprint == part.fingerprint);
            if !is_a_repeat && !in_program().any(|unit| unit.conflicts_with(part)) {
                options.push(number);
            }
        }
        // If every part conflicts with the program, the nearest is added, so that the linker names the conflict.
        if options.is_empty() {
            options.extend(available.first());
        }
        options
    }

    /// Counts the known reasons why a program will not link: needs that it could not meet, and units that conflict.
    fn faults(&self, program: &[usize]) -> usize {
        let mut conflicts = 0;
        for (at, &unit) in program.iter().enumerate() {
            conflicts +=
                program[..at].iter().filter(|&&other| self.units[unit].conflicts_with(&self.units[other])).count();
        }
        conflicts + self.unmet_needs(program).count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each line is a source, what it defines, and what it needs. The first source has `main`.
    fn programs(lines: &[(&str, &str, &str)]) -> (Vec<String>, bool) {
        let words = |text: &str| text.split_whitespace().map(String::from).collect();
        let unit = |line @ &(source, defines, needs): &(&str, &str, &str)| Unit {
            defines: words(defines),
            needs: words(needs),
            ..Unit::new(Path::new(source), line)
        };
        let units: Vec<Unit> = lines.iter().map(unit).collect();
        let choices = choices(&[0], &units, |unit| !unit.defines.contains("main"));
        let names = |program: &Vec<usize>| Vec::from_iter(program.iter().map(|&unit| lines[unit].0)).join(" ");
        (choices.programs.iter().map(names).collect(), choices.are_cut_short)
    }

    #[test]
    fn only_what_is_needed_is_linked() {
        let lines =
            [("m", "main", "a puts"), ("a", "a", "b"), ("b", "b", ""), ("c", "c", "x"), ("gen", "main puts", "")];
        assert_eq!(programs(&lines).0, ["m a b"]);
    }

    #[test]
    fn each_definition_is_a_choice_and_the_nearest_comes_first() {
        let lines =
            [("v2/m", "main", "a"), ("v1/a", "a", ""), ("v2/old/a", "a", ""), ("v2/a 1", "a", ""), ("v2/a", "a", "")];
        assert_eq!(programs(&lines).0, ["v2/m v2/a", "v2/m v2/a 1", "v2/m v2/old/a", "v2/m v1/a"]);
    }

    #[test]
    fn another_versions_part_is_used_only_if_there_is_no_other() {
        let lines =
            [("v2/m", "main", "a b"), ("v2/a", "a", ""), ("v1/m", "main", ""), ("v1/a", "a", ""), ("v1/b", "b", "")];
        assert_eq!(programs(&lines).0, ["v2/m v2/a v1/b"]);
    }

    #[test]
    fn a_choice_that_cannot_link_is_kept_only_if_there_is_no_other() {
        let lines = [("m", "main", "a b"), ("a", "a", ""), ("both", "a b", "")];
        assert_eq!(programs(&lines).0, ["m both"]);
        assert_eq!(programs(&[("m", "main n", "a"), ("a", "a n", "")]).0, ["m a"]);
    }

    #[test]
    fn the_choices_are_limited() {
        let names = Vec::from_iter((0..40).map(|number| [format!("f{number}"), format!("old/f{number}")]));
        let needs = String::from_iter(names.iter().map(|[name, _]| format!("{name} ")));
        let mut lines = vec![("m", "main", &*needs)];
        lines.extend(names.iter().flat_map(|[name, old]| [(&**name, &**name, ""), (&**old, &**name, "")]));
        let (programs, are_cut_short) = programs(&lines);
        assert!(programs.len() == MOST_CHOICES && are_cut_short && !programs[0].contains("old"));
    }
}
