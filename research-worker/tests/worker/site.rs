//! A web site on loopback that a test scripts, and that remembers who came.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

pub struct Site {
    pub port: u16,
    /// The head of each request, even an empty one.
    heads: Arc<Mutex<Vec<String>>>,
}

impl Site {
    pub fn start(serve: impl Fn(&str, &mut TcpStream) + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let site = Self { port: listener.local_addr().unwrap().port(), heads: Arc::default() };
        let (heads, serve) = (Arc::clone(&site.heads), Arc::new(serve));
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let (heads, serve) = (Arc::clone(&heads), Arc::clone(&serve));
                thread::spawn(move || {
                    let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                    let head = lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join("\n");
                    heads.lock().unwrap().push(head.clone());
                    serve(head.split(' ').nth(1).unwrap_or_default(), &mut stream);
                });
            }
        });
        site
    }

    /// Serves each HTML body at its path.
    pub fn of(pages: &[(&str, &str)]) -> Self {
        let pages: Vec<_> = pages.iter().map(|&(path, body)| (path.to_owned(), body.to_owned())).collect();
        Self::start(move |path, stream| match pages.iter().find(|page| page.0 == path) {
            Some((_, body)) => html(stream, body),
            None => respond(stream, "404 Not Found", b""),
        })
    }

    pub fn place(&self) -> String {
        format!("127.0.0.1:{}", self.port)
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.place())
    }

    pub fn heads(&self) -> Vec<String> {
        self.heads.lock().unwrap().clone()
    }

    /// The paths asked for, sorted.
    pub fn visits(&self) -> Vec<String> {
        let mut paths: Vec<_> = self.heads().iter().map(|head| head.split(' ').nth(1).unwrap_or("").into()).collect();
        paths.sort();
        paths
    }
}

/// `head` is the status and any headers. The worker may hang up early.
pub fn respond(stream: &mut TcpStream, head: &str, body: &[u8]) {
    let head = format!("HTTP/1.1 {head}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len());
    stream.write_all(&[head.as_bytes(), body].concat()).ok();
}

pub fn html(stream: &mut TcpStream, body: &str) {
    let page =
        format!("<!doctype html><html><head><title>Town pool</title></head><body><main>{body}</main></body></html>");
    respond(stream, "200 OK\r\nContent-Type: text/html; charset=utf-8", page.as_bytes());
}

pub fn redirect(stream: &mut TcpStream, to: &str) {
    respond(stream, &format!("302 Found\r\nSet-Cookie: seen=1\r\nLocation: {to}"), b"");
}
