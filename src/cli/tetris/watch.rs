//! Animates a game on the terminal's alternate screen.

use crate::cli::files::print_raw;
use crate::explain::tetris::grid::{terminal_colour, Grid};
use crate::problems::tetris::board::USABLE_ROWS;
use crate::problems::tetris::piece::{Placement, COLUMNS};
use crate::referee::run::interrupt;
use crate::referee::run::os::has_hung_up;
use crate::text::{figure, BOLD};
use anstream::{adapter::strip_str, AutoStream, ColorChoice};
use anyhow::{ensure, Result};
use crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers};
use crossterm::{cursor, queue, terminal};
use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

/// The speeds that the viewer can choose, in rounds a second.
const SPEEDS: [u32; 7] = [1, 3, 10, 30, 100, 300, 1000];
/// The index in `SPEEDS` of the speed at the start.
const FIRST_SPEED: usize = 2;
const FRAME: Duration = Duration::from_millis(25);
/// After the viewer quits, a bot has this long to finish its move before it is interrupted.
const LAST_MOVE: Duration = Duration::from_secs(2);

enum Key {
    Quit,
    Pause,
    Faster,
    Slower,
    Redraw,
}

/// The terminal in raw mode, on its alternate screen. Dropping this restores it, however the game ends.
struct Screen {
    keys: Receiver<io::Result<Key>>,
    /// The threads that serve the screen end when this is dropped.
    _life: Arc<()>,
}

impl Screen {
    fn enter() -> Result<Screen> {
        ensure!(io::stdout().is_terminal(), "--watch needs a terminal");
        terminal::enable_raw_mode()?;
        let (sender, keys) = mpsc::channel();
        let life = Arc::new(());
        let for_keys = Arc::downgrade(&life);
        let for_line = Arc::downgrade(&life);
        // Keys are read on their own thread, because they must work while a bot thinks, and because a read never
        // returns once the terminal is closed.
        thread::spawn(move || {
            while for_keys.strong_count() > 0 {
                let Some(key) = read_key().transpose() else { continue };
                let is_last = matches!(key, Ok(Key::Quit) | Err(_));
                if sender.send(key).is_err() || is_last {
                    thread::sleep(LAST_MOVE);
                    if for_keys.strong_count() > 0 {
                        interrupt::request();
                    }
                    return;
                }
            }
        });
        // This thread watches for a closed terminal. No signal reports that under `nohup`, or if the terminal is not
        // the process's controlling terminal.
        thread::spawn(move || {
            while for_line.strong_count() > 0 {
                if has_hung_up() {
                    return interrupt::request();
                }
                thread::sleep(4 * FRAME);
            }
        });
        let screen = Screen { keys, _life: life };
        let mut codes = Vec::new();
        queue!(codes, terminal::EnterAlternateScreen, terminal::DisableLineWrap, cursor::Hide)?;
        print_raw(codes)?;
        Ok(screen)
    }

    fn draw(&self, lines: &[String]) -> Result<()> {
        // On a short terminal the top rows are left out, since they are nearly always empty.
        let height = terminal::size().map_or(0, |(_, rows)| usize::from(rows));
        let hidden = if height == 0 { 0 } else { lines.len().saturating_sub(height) };
        let is_plain = AutoStream::choice(&io::stdout()) == ColorChoice::Never;
        let mut codes = Vec::new();
        for (row, line) in (0..).zip(&lines[hidden..]) {
            queue!(codes, cursor::MoveTo(0, row))?;
            codes.extend(if is_plain { strip_str(line).to_string() } else { line.clone() }.bytes());
            queue!(codes, terminal::Clear(terminal::ClearType::UntilNewLine))?;
        }
        queue!(codes, terminal::Clear(terminal::ClearType::FromCursorDown))?;
        print_raw(codes)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        let mut codes = Vec::new();
        let _ = queue!(codes, cursor::Show, terminal::EnableLineWrap, terminal::LeaveAlternateScreen);
        let _ = print_raw(codes);
        let _ = terminal::disable_raw_mode();
    }
}

/// Waits for up to one frame, and returns the key that was pressed if it has a meaning here.
fn read_key() -> io::Result<Option<Key>> {
    if !event::poll(FRAME)? {
        return Ok(None);
    }
    let Event::Key(key) = event::read()? else { return Ok(Some(Key::Redraw)) };
    Ok(match key.code {
        _ if key.kind == KeyEventKind::Release => None,
        KeyCode::Char('c') if key.modifiers == KeyModifiers::CONTROL => {
            interrupt::request();
            None
        }
        KeyCode::Char('q') | KeyCode::Esc => Some(Key::Quit),
        KeyCode::Char(' ') => Some(Key::Pause),
        KeyCode::Char('+' | '=') | KeyCode::Up => Some(Key::Faster),
        KeyCode::Char('-') | KeyCode::Down => Some(Key::Slower),
        _ => None,
    })
}

/// Shows `moves`, from the position `start`, until they end or the viewer stops them. Closing the terminal counts as an
/// interrupt.
pub fn animate(title: &str, start: Grid, moves: &mut impl Iterator<Item = Placement>) -> Result<()> {
    let shown = show(&Screen::enter()?, title, start, moves);
    if has_hung_up() {
        interrupt::request();
        return Ok(());
    }
    shown
}

fn show(screen: &Screen, title: &str, mut grid: Grid, moves: &mut impl Iterator<Item = Placement>) -> Result<()> {
    let mut drawn = frame(title, &grid, None, "waiting for the first move");
    screen.draw(&drawn)?;
    let mut falling = moves.next();
    let mut speed = FIRST_SPEED;
    let mut paused = false;
    let mut due = Instant::now();
    while falling.is_some() && !interrupt::requested() {
        let status = if paused { "paused".to_string() } else { format!("{} a second", SPEEDS[speed]) };
        let lines = frame(title, &grid, falling, &status);
        if lines != drawn {
            screen.draw(&lines)?;
            drawn = lines;
        }
        match screen.keys.recv_timeout(FRAME).ok().transpose()? {
            Some(Key::Quit) => break,
            Some(Key::Pause) => paused = !paused,
            Some(Key::Faster) => speed = (speed + 1).min(SPEEDS.len() - 1),
            Some(Key::Slower) => speed = speed.saturating_sub(1),
            Some(Key::Redraw) => drawn.clear(),
            None => {}
        }
        // A player slower than the chosen speed falls behind by two frames at most.
        let now = Instant::now();
        let round = Duration::from_secs(1) / SPEEDS[speed];
        due = if paused { now } else { due.max(now - round - 2 * FRAME) };
        while due + round <= now {
            let Some(placement) = falling else { break };
            grid.play(placement);
            falling = moves.next();
            due += round;
        }
    }
    Ok(())
}

fn frame(title: &str, grid: &Grid, falling: Option<Placement>, status: &str) -> Vec<String> {
    let target = falling.map(|placement| grid.target(placement)).unwrap_or_default();
    let rows = grid.lines(|x, y, piece| match (piece, falling) {
        (Some(piece), _) => format!("{0}\u{2588}\u{2588}{0:#}", terminal_colour(piece)),
        (_, Some(next)) if target.contains(&(x, y)) => {
            format!("{0}[]{0:#}", terminal_colour(next.piece()))
        }
        _ if y < USABLE_ROWS => " .".to_string(),
        _ => "  ".to_string(),
    });
    let game = grid.game();
    let tallies = [
        ("score", game.score()),
        ("round", game.rounds()),
        ("tetrises", game.tetrises()),
        ("bonuses", game.bonuses()),
        ("burned", game.burned()),
    ];
    let mut side = vec![String::new(); 4];
    side.extend([title.to_string(), String::new()]);
    side.extend(tallies.map(|(name, number)| format!("{name:<9}{BOLD}{:>6}{BOLD:#}", figure(number, 0))));
    side.extend(["", status, "space pauses, + and - change the speed, q stops"].map(String::from));
    side.resize(rows.len(), String::new());
    let lines = rows.iter().zip(side).map(|(row, side)| format!("|{row}|  {side}"));
    lines.chain([format!("+{}+", "--".repeat(COLUMNS))]).collect()
}
