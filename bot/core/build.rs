//! Joins each language's files in `locales/`, so that a feature's wording needs no registering.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=../../locales");
    for language in fs::read_dir("../../locales")? {
        let language = language?;
        let mut files = fs::read_dir(language.path())?.map(|file| Ok(file?.path())).collect::<io::Result<Vec<_>>>()?;
        files.sort();
        let texts = files.iter().map(fs::read_to_string).collect::<io::Result<Vec<_>>>()?;
        let out = Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join(language.file_name());
        fs::write(out, texts.join("\n"))?;
    }
    Ok(())
}
