//! Any number of runs, game against game.

use super::scores::Scores;
use crate::records::results::GameResult;
use crate::referee::tetris::race::{pair_risk, PACES};
use crate::statistics::betting::Observations;
use crate::statistics::{Estimate, Interval};
use crate::text::{count, figure, list, printable, table, BOLD};
use anyhow::{ensure, Result};
use serde_json::{json, Value};
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::fmt;

/// A difference within this share of the possible scores is too small to ask for more games.
const NEGLIGIBLE: f64 = 0.002;
const PACE_GAPS: Interval = Interval { low: -PACES.high, high: PACES.high };

/// One bot's results.
pub struct Series {
    /// Where they were read, if from a file.
    pub file: Option<String>,
    /// At least one.
    pub games: Vec<GameResult>,
}

pub struct Comparison<'a> {
    runs: &'a [Series],
    /// Each run's games among those that all have, in the same order.
    shared: Vec<Scores<'a>>,
    /// Each run's other games.
    left_out: Vec<Vec<String>>,
}

/// One run against another.
struct Duel {
    leads: Vec<f64>,
    sample: Observations,
    risk: f64,
    /// No lead can be greater in the long run.
    widest: f64,
    pace: Option<Estimate>,
}

impl Duel {
    fn interval(&self) -> Interval {
        self.sample.interval(self.risk).within(self.widest)
    }

    fn is_won(&self) -> bool {
        self.sample.above(0.0).is_won(self.risk / 2.0)
    }

    /// The games won, lost and tied.
    fn tally(&self) -> [usize; 3] {
        [f64::gt, f64::lt, f64::eq].map(|is| self.leads.iter().filter(|lead| is(lead, &0.0)).count())
    }
}

impl<'a> Comparison<'a> {
    /// There must be a run.
    pub fn new(runs: &'a [Series]) -> Result<Comparison<'a>> {
        let by_key = |run: &'a Series| run.games.iter().map(|game| (game.key(), game)).collect::<HashMap<_, _>>();
        let (maps, first) = (Vec::from_iter(runs.iter().map(by_key)), &runs[0].games);
        for other in runs.iter().map(|run| &run.games[0]) {
            ensure!(
                first[0].dealing() == other.dealing(),
                "the runs were dealt differently: {} against {}",
                first[0].dealing(),
                other.dealing()
            );
        }
        let mut shared: Vec<_> = runs.iter().map(|_| Scores(Vec::new())).collect();
        for game in first {
            let Some(same) = maps.iter().map(|map| map.get(&game.key())).collect::<Option<Vec<_>>>() else { continue };
            let is_fair = same.iter().all(|other| other.pieces_hash == game.pieces_hash);
            ensure!(is_fair, "the runs were dealt differently: {} has other pieces in each", game.label());
            for (games, game) in shared.iter_mut().zip(same) {
                games.0.push(game);
            }
        }
        let starts = list(runs.iter().map(|run| run.games[0].label()));
        ensure!(!shared[0].0.is_empty(), "the runs share no game: they start with {starts}");
        let keys: HashSet<_> = shared[0].0.iter().map(|game| game.key()).collect();
        let others =
            |run: &Series| run.games.iter().filter(|game| !keys.contains(&game.key())).map(GameResult::label).collect();
        Ok(Comparison { runs, left_out: runs.iter().map(others).collect(), shared })
    }

    fn duel(&self, a: usize, b: usize) -> Duel {
        let games = || self.shared[a].0.iter().zip(&self.shared[b].0);
        let leads: Vec<_> = games().map(|(a, b)| f64::from(a.score) - f64::from(b.score)).collect();
        let most = self.shared[a].possible_scores().high.max(self.shared[b].possible_scores().high);
        let sample = Observations::new(leads.iter().map(|&lead| lead as i64), Interval { low: -most, high: most });
        let widest = self.shared[a].highest_mean().max(self.shared[b].highest_mean());
        let (a, b): (Vec<_>, Vec<_>) =
            games().filter_map(|(a, b)| a.points_and_rounds().zip(b.points_and_rounds())).unzip();
        Duel { leads, sample, risk: pair_risk(self.runs.len()), widest, pace: Estimate::of_ratios(&a, &b) }
    }

    /// Its bot, and its file too if another run has the same bot.
    fn name(&self, run: usize) -> String {
        let Series { file, games } = &self.runs[run];
        let is_shared = self.runs.iter().filter(|other| other.games[0].bot == games[0].bot).count() > 1;
        let bot = printable(&games[0].bot);
        file.as_ref().filter(|_| is_shared).map_or(bot.clone(), |file| format!("{bot} in {file}"))
    }

    pub fn json(&self) -> Value {
        let runs = self.shared.iter().zip(self.runs).zip(&self.left_out).map(|((games, run), left_out)| {
            let mut summary = games.json();
            (summary["file"], summary["left_out"]) = (json!(run.file), json!(left_out.len()));
            summary
        });
        let pair = |(a, b): (usize, usize)| {
            let (duel, bot) = (self.duel(a, b), |run: usize| &self.runs[run].games[0].bot);
            let winner = if duel.is_won() { Some(a) } else { self.duel(b, a).is_won().then_some(b) };
            let [wins, losses, ties] = duel.tally();
            json!({
                "runs": [a, b],
                "bots": [bot(a), bot(b)],
                "winner": winner.map(bot),
                "winning_run": winner,
                "difference": Estimate::of(&duel.leads).mean,
                "interval": duel.interval(),
                "pace_difference": duel.pace.map(|pace| pace.mean),
                "pace_interval": duel.pace.and_then(|pace| pace.interval(PACE_GAPS)),
                "wins": wins,
                "losses": losses,
                "ties": ties,
            })
        };
        let pairs = (0..self.runs.len()).flat_map(|a| (a + 1..self.runs.len()).map(move |b| (a, b)));
        json!({ "format": 1, "runs": Vec::from_iter(runs), "pairs": Vec::from_iter(pairs.map(pair)) })
    }

    fn standings(&self, order: &[usize]) -> String {
        let has_luck = self.shared.iter().any(|games| games.without_luck().is_some());
        let only_if = |is_shown: bool, cell: String| if is_shown { cell } else { String::new() };
        let heading = [
            String::new(),
            "bot".into(),
            "mean".into(),
            only_if(has_luck, "without luck".into()),
            "pace (95%)".into(),
            "top-outs (95%)".into(),
            "CPU".into(),
            "verdicts".into(),
            only_if(order.len() > 2, "beats".into()),
        ];
        let row = |(place, &run): (usize, &usize)| {
            let games = &self.shared[run];
            let luckless = games.without_luck().map(|score| {
                figure(score.mean, 1)
                    + &score.standard_error().map(|error| format!(" ± {error:.1}")).unwrap_or_default()
            });
            let pace = games.pace().map(|pace| {
                let range = games.pace_interval().map(|range| format!(" ({})", range.show(|end| figure(end, 3))));
                figure(pace.mean, 3) + &range.unwrap_or_default()
            });
            let beaten = (1..).zip(order).filter(|&(_, &other)| self.duel(run, other).is_won());
            vec![
                place.to_string(),
                self.name(run),
                figure(games.score().mean, 1),
                luckless.unwrap_or_default(),
                pace.unwrap_or("-".into()),
                format!("{} ({})", games.top_outs(), games.top_out_range()),
                format!("{:.2} s", games.mean(|game| game.cpu_seconds)),
                games.verdicts(),
                only_if(order.len() > 2, ranges(&Vec::from_iter(beaten.map(|(place, _)| place)))),
            ]
        };
        table("><>><<><<", &Vec::from_iter([heading.to_vec()].into_iter().chain((1..).zip(order).map(row))))
    }

    /// What can be said of the leader and its nearest rival.
    fn conclusion(&self, [a, b]: [usize; 2], duel: &Duel) -> String {
        let (games, lead) = (duel.leads.len(), Estimate::of(&duel.leads).mean);
        let Interval { low, high } = duel.interval();
        let names = [a, b].map(|run| self.name(run));
        let [leader, rival] = &names;
        if duel.is_won() {
            return format!("{leader} is better than {rival}, by about {} points a game.", figure(lead, 0));
        }
        if [a, b].iter().all(|&run| self.shared[run].failed() == games) {
            return "No winner: both failed every game, so there is nothing to compare.".into();
        }
        if high.max(-low) <= NEGLIGIBLE * self.shared[a].possible_scores().high {
            return format!("No winner: {leader} and {rival} are within {} points a game.", figure(high.max(-low), 1));
        }
        if duel.tally()[2] == games {
            return format!("No winner: {leader} and {rival} had the same score in every game.");
        }
        let is_quicker = duel.pace.and_then(|pace| pace.interval(PACE_GAPS)).is_some_and(|gap| gap.low > 0.0);
        let doubt = match is_quicker {
            true => format!("{leader} has the higher pace, but top-outs could outweigh it"),
            false => "the interval includes 0".into(),
        };
        let needed = duel.sample.above(0.0).times_needed(duel.risk / 2.0).map(|times| {
            let needed = times * games as f64;
            let step = 10f64.powf((needed.log10().floor() - 1.0).max(0.0));
            format!(
                " If the games go on like these, about {} in all will decide it.",
                figure((needed / step).ceil() * step, 0)
            )
        });
        format!("No winner yet: {doubt}.{}", needed.unwrap_or_default())
    }
}

/// Rising numbers as `2, 4-7`.
fn ranges(numbers: &[usize]) -> String {
    let range = |run: &[usize]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    numbers.chunk_by(|a, b| a + 1 == *b).map(range).collect::<Vec<_>>().join(", ")
}

impl fmt::Display for Comparison<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut order: Vec<_> = (0..self.runs.len()).collect();
        let total = |games: &Scores| games.0.iter().map(|game| u64::from(game.score)).sum::<u64>();
        order.sort_by_cached_key(|&run| (Reverse(total(&self.shared[run])), self.shared[run].failed()));
        let [a, b, ..] = order[..] else { return self.shared[0].fmt(f) };
        write!(f, "{}, the same for each bot\n{}", self.shared[0].games(), self.standings(&order))?;
        for (run, labels) in self.left_out.iter().enumerate().filter(|(_, labels)| !labels.is_empty()) {
            let (name, games) = (self.name(run), count(labels.len(), "game", "games"));
            writeln!(f, "Left out {games} of {name} that another run lacks: {}", list(labels.iter().cloned()))?;
        }
        let duel = self.duel(a, b);
        let signed =
            |number: f64, decimals| format!("{}{}", if number > 0.0 { "+" } else { "" }, figure(number, decimals));
        let line = |name: &str, mean, interval: Option<Interval>, decimals| {
            let interval = interval.map(|ends| format!(" (95% interval {})", ends.show(|end| signed(end, decimals))));
            vec![name.to_string(), signed(mean, decimals) + &interval.unwrap_or_default()]
        };
        let [wins, losses, ties] = duel.tally();
        let lines = [
            Some(line("score", Estimate::of(&duel.leads).mean, Some(duel.interval()), 1)),
            duel.pace.map(|pace| line("pace", pace.mean, pace.interval(PACE_GAPS), 4)),
            Some(vec!["games".into(), format!("wins {wins}, loses {losses} and ties {ties}")]),
        ];
        write!(
            f,
            "{} against {}\n{}",
            self.name(a),
            self.name(b),
            table("<<", &Vec::from_iter(lines.into_iter().flatten()))
        )?;
        writeln!(f, "{BOLD}{}{BOLD:#}", self.conclusion([a, b], &duel))
    }
}
