//! How a document goes to a child process and its answer comes back: pairs of length-prefixed frames.

use std::io::{self, PipeReader, PipeWriter, Read, Write};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{CRASHED, Kind};
use crate::lock::Child;

/// The longest answer, so that a parser cannot exhaust the process that asked.
const MAX_ANSWER: usize = 16 << 20;

/// JSON, or why there is none.
type Answer = Result<Vec<u8>, String>;

pub fn encode(value: &impl Serialize) -> Answer {
    serde_json::to_vec(value).map_err(|error| error.to_string())
}

pub fn decode<T: DeserializeOwned>(json: &[u8]) -> Result<T, String> {
    serde_json::from_slice(json).map_err(|_| CRASHED.to_owned())
}

/// Fails if the child has died or no longer makes sense.
pub fn ask(child: &mut Child, kind: &Kind, bytes: &[u8]) -> io::Result<Answer> {
    send(&mut child.input, [&serde_json::to_vec(kind)?, bytes])?;
    let [why, json] = receive(&mut child.output, MAX_ANSWER)?;
    Ok(if why.is_empty() { Ok(json) } else { Err(String::from_utf8_lossy(&why).into_owned()) })
}

/// Answers until the parent closes its pipes.
pub fn serve(mut input: PipeReader, mut output: PipeWriter, mut answer: impl FnMut(&Kind, &[u8]) -> Answer) {
    while let Ok([kind, bytes]) = receive(&mut input, usize::MAX) {
        let sent = match decode(&kind).and_then(|kind| answer(&kind, &bytes)) {
            Ok(json) => send(&mut output, [b"", &json]),
            Err(why) => send(&mut output, [why.as_bytes(), b""]),
        };
        if sent.is_err() {
            return;
        }
    }
}

fn send(pipe: &mut PipeWriter, [head, body]: [&[u8]; 2]) -> io::Result<()> {
    pipe.write_all(&[&head.len().to_ne_bytes(), head, &body.len().to_ne_bytes()].concat())?;
    pipe.write_all(body)
}

fn receive(pipe: &mut PipeReader, most: usize) -> io::Result<[Vec<u8>; 2]> {
    let mut frame = || {
        let mut length = [0; size_of::<usize>()];
        pipe.read_exact(&mut length)?;
        let length = usize::from_ne_bytes(length);
        if length > most {
            return Err(io::Error::from(io::ErrorKind::FileTooLarge));
        }
        let mut bytes = vec![0; length];
        pipe.read_exact(&mut bytes).map(|()| bytes)
    };
    Ok([frame()?, frame()?])
}
