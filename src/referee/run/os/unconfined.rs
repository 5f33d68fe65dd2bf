//! Stands in for `confine.rs` on the systems and processors that have no sandbox.

pub fn gaps_in_confinement() -> Option<Vec<&'static str>> {
    None
}

#[cfg(unix)]
pub fn confine(_: &crate::referee::run::sandbox::Confinement) -> anyhow::Result<()> {
    anyhow::bail!("this system has no sandbox")
}
