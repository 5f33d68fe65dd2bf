//! Solves Schedule with one deliberate mistake. The first argument names the mistake, or else
//! `MISTAKE` does. With the name `none`, the solution is correct.

use std::io::{self, Read};

const MISTAKE: &str = "none";

/// Returns the week and the day when the pupil oversleeps. `nights` holds the hours that each night
/// of the week adds to his debt.
fn oversleeps(k: i64, nights: &[i64], makes: &dyn Fn(&str) -> bool) -> Option<(usize, usize)> {
    if makes("never-if-the-week-nets-zero") && nights.iter().sum::<i64>() <= 0 {
        return None;
    }
    let k = if makes("five-for-k") { 5 } else { k + i64::from(makes("debt-must-exceed-k")) };
    let weeks = if makes("gives-up-early") { 200 } else { 1100 };
    let mut debt = 0;
    for night in 0..7 * weeks {
        let before = debt;
        debt += nights[night % 7];
        if !makes("banks-sleep") {
            debt = debt.max(0);
        }
        let tested = if makes("checks-before-the-night") { before } else { debt };
        if tested >= k {
            return Some((
                night / 7 + usize::from(!makes("weeks-from-zero")),
                night % 7 + usize::from(!makes("days-from-zero")),
            ));
        }
    }
    None
}

/// Returns the output for `input`, making each mistake whose name `makes` accepts.
pub fn output(input: &str, makes: &dyn Fn(&str) -> bool) -> String {
    let mut words = input.split_whitespace();
    let k = words.next().and_then(|word| word.parse().ok()).unwrap_or(1);
    let mut nights = Vec::new();
    for row in words {
        let sleep = row.find('1').map_or(10, |lesson| 6 + lesson as i64);
        let sleep = if makes("no-ten-hour-cap") { sleep } else { sleep.min(10) };
        nights.push(8 - if makes("only-weekends-repay") { sleep.min(8) } else { sleep });
    }
    nights.resize(7, -2);
    match oversleeps(k, &nights, makes) {
        Some((week, day)) => format!("{} {}\n", week, day),
        None => "-1\n".to_string(),
    }
}

fn main() -> io::Result<()> {
    let mistake = std::env::args().nth(1).unwrap_or_else(|| MISTAKE.to_string());
    let mut input = String::new();
    io::stdin().read_to_string(&mut input)?;
    print!("{}", output(&input, &|name| name == mistake));
    Ok(())
}
