//! Reading the judges' formats, with errors that name the place and the cause.

pub mod chars;
pub mod error;
pub mod reader;
