//! The reason why a program cannot be judged on this machine.

use std::fmt;

/// An error that keeps its remedy apart from its cause. A student's report gives only the cause, since only the
/// person who runs tumble can apply the remedy.
#[derive(Clone, Debug)]
pub struct Obstacle {
    pub cause: String,
    pub remedy: Option<String>,
}

impl Obstacle {
    pub fn new(cause: impl Into<String>, remedy: impl Into<String>) -> Obstacle {
        Obstacle { cause: cause.into(), remedy: Some(remedy.into()) }
    }
}

impl From<anyhow::Error> for Obstacle {
    fn from(error: anyhow::Error) -> Obstacle {
        match error.downcast() {
            Ok(obstacle) => obstacle,
            Err(other) => Obstacle { cause: format!("{other:#}"), remedy: None },
        }
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.remedy {
            Some(remedy) => write!(f, "{}. {remedy}", self.cause),
            None => f.write_str(&self.cause),
        }
    }
}

impl std::error::Error for Obstacle {}
