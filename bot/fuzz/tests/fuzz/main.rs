//! Properties of the libraries. Those of rendering, the pipe and taps are beside the programs that do them, and all
//! have `fuzz` in their names.

mod fuzz_cleaning;
mod fuzz_recurrence;
mod fuzz_times;
