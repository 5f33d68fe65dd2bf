//! Reviews recorded games of Tetris against *our player*, the built-in `fast`.
//!
//! `analysis` compares each move with our player's, `top_out` and `rescue` find out why a game ended, and `attribution`
//! turns that into points. A `review` holds these facts for one game, and a `summary` for several. They are serialised
//! as they are for `--json`. A `report` puts them into words, which `text` and `page` lay out.

mod advice;
mod analysis;
mod attribution;
pub mod grid;
mod habit;
mod kind;
pub mod page;
mod points;
pub mod ranking;
mod report;
mod rescue;
pub mod review;
mod rotation;
mod round;
mod sentences;
pub mod summary;
pub mod text;
mod top_out;
