//! Has Linux confine a process and all that it starts. Landlock restricts files and signals, and seccomp sockets.

use crate::referee::run::sandbox::{Confinement, SHARED_MEMORY};
use anyhow::Result;
use landlock::{make_bitflags, path_beneath_rules, Access, AccessFs, CompatLevel, Compatible, Scope, ABI};
use landlock::{Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetStatus};
use seccompiler::{BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition};
use seccompiler::{SeccompFilter, SeccompRule};

/// The version of Landlock whose restrictions we ask for. An older kernel enforces those of them that it knows.
const WANTED: ABI = ABI::V9;

/// Lists the protections that this kernel lacks. Returns `None` if it has no Landlock, and so can confine nothing.
pub fn gaps_in_confinement() -> Option<Vec<&'static str>> {
    strict().handle_access(AccessFs::from_all(ABI::V1)).ok()?;
    let mut gaps = Vec::new();
    if strict().handle_access(AccessFs::Truncate).is_err() {
        gaps.push("a program can empty your files (Linux 6.2 stops that)");
    }
    if strict().scope(Scope::Signal).is_err() {
        gaps.push("a program can signal your processes (Linux 6.12 stops that)");
    }
    Some(gaps)
}

/// Confines this process for the rest of its life. The process must have only one thread.
pub fn confine(confinement: &Confinement) -> Result<()> {
    let read = AccessFs::from_read(WANTED);
    let own = AccessFs::from_all(WANTED) & !make_bitflags!(AccessFs::{MakeBlock | MakeChar});
    // A program cannot list the shared folder, so it can use only the files whose names it has chosen itself.
    let unlisted = make_bitflags!(AccessFs::{ReadFile | WriteFile | Truncate | MakeReg | RemoveFile});
    let status = Ruleset::default()
        .handle_access(AccessFs::from_all(WANTED))?
        .scope(Scope::from_all(WANTED))?
        .create()?
        .add_rules(path_beneath_rules(&confinement.readable, read))?
        .add_rules(path_beneath_rules(["/proc/self"], read))?
        .add_rules(path_beneath_rules(&confinement.writable, own))?
        .add_rules(path_beneath_rules(["/dev/null", SHARED_MEMORY], unlisted))?
        .restrict_self()?;
    anyhow::ensure!(status.ruleset != RulesetStatus::NotEnforced, "Landlock is not enforced");
    forbid_sockets()
}

/// Forbids opening sockets, which Landlock alone would allow for UDP, and on older kernels for TCP too. Local sockets
/// stay allowed if Landlock can keep them from reaching the user's servers.
fn forbid_sockets() -> Result<()> {
    // seccompiler refuses a listed call whenever one of its rules matches, and always if it has no rules.
    let mut refused_sockets = Vec::new();
    if confines_local_sockets() {
        let is_not_local = SeccompCondition::new(0, SeccompCmpArgLen::Dword, SeccompCmpOp::Ne, libc::AF_UNIX as u64)?;
        refused_sockets.push(SeccompRule::new(vec![is_not_local])?);
    }
    // `io_uring` is refused too, since a program could open a socket through it.
    let calls = [(libc::SYS_socket, refused_sockets), (libc::SYS_io_uring_setup, Vec::new())];
    let refusal = SeccompAction::Errno(libc::EACCES as u32);
    let filter = SeccompFilter::new(calls.into(), SeccompAction::Allow, refusal, std::env::consts::ARCH.try_into()?)?;
    Ok(seccompiler::apply_filter(&BpfProgram::try_from(filter)?)?)
}

fn confines_local_sockets() -> bool {
    strict().handle_access(AccessFs::ResolveUnix).is_ok()
}

/// Returns an empty ruleset that fails when it is asked for something that the kernel lacks.
fn strict() -> Ruleset {
    Ruleset::default().set_compatibility(CompatLevel::HardRequirement)
}
