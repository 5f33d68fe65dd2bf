//! Which files are one program, and which of them starts it: from a [`named`] file for `judge`, and from a
//! [`student`] of a [`class`] for `grade`.

pub mod class;
pub mod command;
pub mod folder;
mod headers;
mod main_file;
pub mod named;
pub mod names;
pub mod source;
pub mod student;

use super::run::copies::OwnFolder;
use super::run::program::Command;
use source::SourceFile;
use std::path::PathBuf;

/// A program, as it was found.
pub enum Found<'a> {
    /// It needs no building.
    Command(Command),
    /// One of a student's files, which needs no building.
    Executable(Home, PathBuf),
    Sources(Sources<'a>),
}

/// The files to build a program from.
pub struct Sources<'a> {
    pub main: SourceFile<'a>,
    /// The sources that it names, and those that they name.
    pub imports: Vec<SourceFile<'a>>,
    /// In C and Go a program need not name its other sources. Here are those that it may need, the likeliest first.
    pub spares: Vec<Vec<PathBuf>>,
    /// Where its headers are, if not beside the files that include them.
    pub header_folders: Vec<PathBuf>,
    /// None if the files are where the user keeps them, perhaps among other people's.
    pub home: Option<Home>,
}

/// A folder that holds one author's files, and nothing else.
pub struct Home {
    pub folder: OwnFolder,
    /// Where in it the program starts.
    pub start: PathBuf,
}

impl<'a> Sources<'a> {
    /// A source, and the files around it that may be its program's.
    pub fn around(main: SourceFile<'a>) -> Sources<'a> {
        let spares = if main.language.links() { vec![main.neighbours()] } else { Vec::new() };
        Sources { imports: main.imports(), spares, main, header_folders: Vec::new(), home: None }
    }
}
