//! Names that other engines read as names. They misread anything else without complaint.

use std::collections::HashSet;

use crate::names::unused;

/// Keywords, hedges and functions of fuzzylite's rules, and the keywords of FCL.
const RESERVED: &str = "if is then and or with any extremely not seldom somewhat very nan inf \
    abs acos acosh asin asinh atan atan2 atanh ceil cos cosh eq exp fabs floor fmod ge gt le log log10 \
    log1p lt max min neq pow round sin sinh sqrt tan tanh \
    accu act default defuzzify end_defuzzify end_function_block end_fuzzify end_ruleblock end_var \
    function_block fuzzify method range real rule ruleblock term var_input var_output \
    asum bdif bsum coa cog cogs lm nc nsum options prod rm var";

/// Follows a reserved word. No identifier of FCL may end in an underscore.
pub(crate) const RESERVED_MARK: &str = "_v";

/// `name` in ASCII letters, digits and single underscores, starting with a letter.
pub(crate) fn identifier(name: &str) -> String {
    let parts = name
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|part| !part.is_empty());
    let mut text = parts.collect::<Vec<_>>().join("_");
    if !text.starts_with(|c: char| c.is_ascii_alphabetic()) {
        text.insert(0, 'v');
    }
    if RESERVED
        .split(' ')
        .any(|word| word.eq_ignore_ascii_case(&text))
    {
        text.push_str(RESERVED_MARK);
    }
    text
}

/// Hands out identifiers that differ in more than letter case.
#[derive(Default)]
pub(super) struct Identifiers(HashSet<String>);

impl Identifiers {
    pub(super) fn claim(&mut self, name: &str) -> String {
        let claimed = unused(&identifier(name), "_", |name| {
            self.0.contains(&name.to_ascii_lowercase())
        });
        self.0.insert(claimed.to_ascii_lowercase());
        claimed
    }
}
