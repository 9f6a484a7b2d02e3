//! Links `web/tables` as a module.

use setwise_tables as _;

fn main() {}
