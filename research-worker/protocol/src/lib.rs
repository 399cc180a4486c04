//! All that the bot links of the research worker: the pipe's messages, and the cleaning and
//! flagging of text.

mod clean;
mod flag;
mod invisible;
pub mod pipe;

pub use clean::clean;
pub use flag::flag;
