//! A small HTTP server that can also hang up on a client or leave it hanging.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{IpAddr, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use jiff::Timestamp;
use serde_json::Value;
use tokio::net::TcpSocket;
use url::Url;

#[derive(Clone, Debug)]
pub struct Request {
    pub method: String,
    pub url: Url,
    pub headers: HashMap<String, String>,
    pub body: Vec<u8>,
}

impl Request {
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_default()
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", String::as_str)
    }

    pub fn query(&self, name: &str) -> String {
        self.url.query_pairs().find(|(key, _)| key == name).map(|(_, value)| value.into_owned()).unwrap_or_default()
    }
}

#[derive(Clone, Debug)]
pub enum Response {
    Whole {
        status: u16,
        headers: String,
        body: Vec<u8>,
    },
    /// Server-sent events, with this long between them.
    Events(Vec<Value>, Duration),
    HangUp,
    /// Hangs up with a TCP reset.
    Reset,
    /// Keeps the connection open, in silence, until the client gives up.
    Hang,
}

impl Response {
    pub fn new(status: u16, kind: &str, body: impl Into<Vec<u8>>) -> Self {
        Self::Whole { status, headers: format!("Content-Type: {kind}\r\n"), body: body.into() }
    }

    pub fn json(status: u16, body: Value) -> Self {
        Self::new(status, "application/json", body.to_string())
    }

    pub fn with(mut self, name: &str, value: &str) -> Self {
        if let Self::Whole { headers, .. } = &mut self {
            *headers += &format!("{name}: {value}\r\n");
        }
        self
    }
}

pub fn serve(host: IpAddr, answer: impl Fn(&Request) -> Response + Send + Sync + 'static) -> SocketAddr {
    let listener = TcpListener::bind((host, 0)).unwrap();
    let (address, answer) = (listener.local_addr().unwrap(), Arc::new(answer));
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let answer = answer.clone();
            thread::spawn(move || converse(&stream, &*answer));
        }
    });
    address
}

fn converse(mut stream: &TcpStream, answer: &dyn Fn(&Request) -> Response) -> Option<()> {
    let mut reader = BufReader::new(stream);
    loop {
        match answer(&read(&mut reader)?) {
            Response::Whole { status, headers, body } => {
                let (date, length) = (Timestamp::now().strftime("%a, %d %b %Y %H:%M:%S GMT"), body.len());
                let head = format!("HTTP/1.1 {status} -\r\n{headers}Date: {date}\r\nContent-Length: {length}\r\n\r\n");
                stream.write_all(&[head.as_bytes(), &body].concat()).ok()?;
            }
            Response::Events(events, gap) => {
                stream
                    .write_all(b"HTTP/1.1 200 -\r\nContent-Type: text/event-stream\r\nConnection: close\r\n\r\n")
                    .ok()?;
                for event in events {
                    stream.write_all(format!(": keep-alive\r\ndata: {event}\r\n\r\n").as_bytes()).ok()?;
                    thread::sleep(gap);
                }
                return None;
            }
            Response::HangUp => return None,
            Response::Reset => return TcpSocket::from_std_stream(stream.try_clone().ok()?).set_zero_linger().ok(),
            Response::Hang => return reader.read_to_end(&mut Vec::new()).ok().map(drop),
        }
    }
}

fn read(reader: &mut impl BufRead) -> Option<Request> {
    let mut head = Vec::new();
    while !head.ends_with(b"\r\n\r\n") {
        reader.read_until(b'\n', &mut head).ok().filter(|count| *count > 0)?;
    }
    let mut slots = [httparse::EMPTY_HEADER; 32];
    let mut parsed = httparse::Request::new(&mut slots);
    parsed.parse(&head).ok()?;
    let headers: HashMap<_, _> =
        parsed.headers.iter().map(|h| (h.name.to_lowercase(), String::from_utf8_lossy(h.value).into_owned())).collect();
    let mut body = vec![0; headers.get("content-length").map_or(0, |length| length.parse().unwrap())];
    reader.read_exact(&mut body).ok()?;
    let url = format!("http://{}{}", headers.get("host")?, parsed.path?).parse().ok()?;
    Some(Request { method: parsed.method?.to_owned(), url, headers, body })
}
