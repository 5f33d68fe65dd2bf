//! Holds the `main` function of each exported program. A program that serves several problems is
//! written for Dice, and the bundler substitutes the module of the problem being exported.

mod solution;
mod tetris_solution;
mod validator;
