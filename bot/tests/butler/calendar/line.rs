//! The line to a test's own calendar server, which can go down or lose an answer.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::{Arc, Mutex, MutexGuard};

use crate::home::LOOPBACK;
use crate::stand_in::server::{Request, Response, serve};

#[derive(Default)]
pub struct State {
    /// The status of every answer, while the server is down.
    pub down: Option<u16>,
    /// A write with this word in it always meets a fault.
    pub chokes_on: Option<&'static str>,
    /// Given in place of the answer to the next write, once that has been made.
    pub after_write: Option<Response>,
    /// The status of each write that reached the server.
    pub writes: Vec<u16>,
}

pub struct Line {
    pub url: String,
    state: Arc<Mutex<State>>,
}

impl Line {
    pub fn to(url: &str) -> Self {
        let (server, state) =
            (url.trim_start_matches("http://").trim_end_matches('/').to_owned(), Arc::<Mutex<State>>::default());
        let shared = state.clone();
        let address = serve(LOOPBACK, move |request| {
            let mut state = shared.lock().unwrap();
            let chokes = state.chokes_on.filter(|word| String::from_utf8_lossy(&request.body).contains(word));
            if let Some(status) = state.down.or(chokes.map(|_| 500)) {
                return Response::new(status, "text/plain", "down");
            }
            let (status, response) = pass_on(request, &server);
            if !matches!(request.method.as_str(), "PUT" | "DELETE") {
                return response;
            }
            state.writes.push(status);
            state.after_write.take().unwrap_or(response)
        });
        Self { url: format!("http://{address}/"), state }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }
}

fn pass_on(request: &Request, server: &str) -> (u16, Response) {
    let headers: String = request.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    let head = format!("{} {} HTTP/1.0\r\n{headers}\r\n", request.method, request.url.path());
    let (mut stream, mut reply) = (TcpStream::connect(server).unwrap(), String::new());
    stream.write_all(&[head.as_bytes(), &request.body].concat()).unwrap();
    stream.read_to_string(&mut reply).unwrap();
    let (head, body) = reply.split_once("\r\n\r\n").unwrap();
    let status = head.split(' ').nth(1).unwrap().parse().unwrap();
    let kept = head.lines().skip(1).filter(|line| !line.to_lowercase().starts_with("content-length"));
    (status, Response::Whole { status, headers: kept.map(|line| format!("{line}\r\n")).collect(), body: body.into() })
}
