//! A web site, which also answers as SearXNG with all of its pages.

use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::json;

use super::server::{Request, Response, serve};

#[derive(Default)]
pub struct State {
    routes: Vec<(String, Response)>,
    listed: Vec<String>,
    pub requests: Vec<Request>,
}

#[derive(Clone)]
pub struct Web {
    pub address: SocketAddr,
    state: Arc<Mutex<State>>,
}

impl Web {
    pub fn start(host: IpAddr) -> Self {
        let state = Arc::<Mutex<State>>::default();
        let served = state.clone();
        Self { address: serve(host, move |request| served.lock().unwrap().answer(request)), state }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    /// Answers `path` with `response` from now on.
    pub fn route(&self, path: &str, response: Response) -> String {
        self.state().routes.push((path.to_owned(), response));
        self.url(path)
    }

    /// Makes every search find `url`.
    pub fn list(&self, url: String) -> String {
        self.state().listed.push(url.clone());
        url
    }

    /// A page that every search finds.
    pub fn page(&self, path: &str, title: &str, body: &str) -> String {
        let html = format!("<html><title>{title}</title><body><h1>{title}</h1>{body}</body></html>");
        self.list(self.route(path, Response::new(200, "text/html; charset=utf-8", html)))
    }

    pub fn paths(&self) -> Vec<String> {
        self.state().requests.iter().map(|request| request.url.path().to_owned()).collect()
    }
}

impl State {
    fn answer(&mut self, request: &Request) -> Response {
        self.requests.push(request.clone());
        match self.routes.iter().rfind(|(path, _)| path == request.url.path()) {
            Some((_, response)) => response.clone(),
            None if request.url.path() == "/search" && request.query("format") == "json" => {
                let results: Vec<_> = self
                    .listed
                    .iter()
                    .map(|url| json!({"url": url, "title": "A result", "content": "A snippet."}))
                    .collect();
                Response::json(200, json!({"results": results, "unresponsive_engines": []}))
            }
            None => Response::new(404, "text/plain", "not found"),
        }
    }
}
