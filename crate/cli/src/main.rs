//! The `setwise` command.

fn main() {}
