//! Butler's web reader.

mod read;

use serde_json::json;

fn main() {
    for file in std::env::args().skip(2) {
        let page = std::fs::read(file).map_err(|error| error.to_string()).and_then(|bytes| read::read(&bytes, None));
        match page {
            Ok(page) => println!("{}", json!({"title": page.title, "text": page.text, "flags": page.flags})),
            Err(why) => println!("{}", json!({"title": "", "text": "", "flags": [], "error": why})),
        }
    }
}
