//! Speech to text, through any service that has OpenAI's transcription endpoint.

use std::time::Duration;

use butler_core::{Rich, say};
use reqwest::Client;
use reqwest::multipart::{Form, Part};
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;
use url::Url;

use crate::settings::{Settings, WebAddress};
use crate::{http, model};

/// Whisper on a small computer runs slower than speech.
const PATIENCE: Duration = Duration::from_secs(600);

#[derive(Clone)]
pub struct Scribe {
    url: Url,
    key: Option<SecretString>,
    model: String,
    http: Client,
}

impl Scribe {
    /// With none set, an OpenAI-compatible model's own server is tried: it sees what is said anyway.
    pub fn new(settings: &Settings, http: &Client) -> Option<Self> {
        let own = &settings.transcription;
        let (url, key) = match (&own.url, settings.model.name.as_deref()?) {
            (Some(address), _) => (address.0.clone(), own.key.clone()),
            (None, name) if name.starts_with("openai:") => (
                WebAddress::or(settings.model.url.as_ref(), model::usual_address(name).ok()?),
                settings.model.key.clone(),
            ),
            (None, _) => return None,
        };
        // OpenAI retires whisper-1 in February 2027. Other servers know only that name.
        let is_openai = url.host_str().is_some_and(|host| host.ends_with(".openai.com"));
        let model = own.model.as_deref().unwrap_or(if is_openai { "gpt-transcribe" } else { "whisper-1" }).into();
        Some(Self { url, key, model, http: http.clone() })
    }

    pub async fn transcribe(&self, ending: &str, sound: Vec<u8>) -> Result<String, Rich> {
        // Services go by the name's ending, and know Telegram's .oga only as .ogg.
        let ending =
            ["mp3", "m4a", "mp4", "wav", "webm", "flac"].into_iter().find(|known| *known == ending).unwrap_or("ogg");
        let form = Form::new()
            .text("model", self.model.clone())
            .part("file", Part::bytes(sound).file_name(format!("voice.{ending}")));
        let path = if self.url.path() == "/" { "v1/audio/transcriptions" } else { "audio/transcriptions" };
        let request = self.http.post(http::under(&self.url, path)).multipart(form).timeout(PATIENCE);
        let request = self.key.iter().fold(request, |request, key| request.bearer_auth(key.expose_secret()));
        let failed = |why: String| say!("voice-failed", why = Rich::from(why));
        let response = request.send().await.map_err(|error| failed(http::cause(error)))?;
        match response.status().as_u16() {
            200 => {}
            404 | 405 | 501 => return Err(say!("voice-not-set-up")),
            code => return Err(failed(format!("HTTP {code}"))),
        }
        let body = http::body(response).await.map_err(|error| failed(http::cause(error)))?.unwrap_or_default();
        match serde_json::from_slice::<Value>(&body).unwrap_or_default()["text"].as_str().map(str::trim) {
            Some("") => Err(say!("voice-silent")),
            Some(text) => Ok(text.to_owned()),
            None => Err(failed("no text in its answer".into())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_model_is_one_that_its_server_has() {
        for (settings, model) in [
            ("model.name = 'openai:m'", "gpt-transcribe"),
            ("model.name = 'ollama:m'\ntranscription.url = 'https://api.openai.com/v1'", "gpt-transcribe"),
            ("model.name = 'openai:m'\nmodel.url = 'http://nas:8000/v1'", "whisper-1"),
            ("model.name = 'openai:m'\ntranscription.model = 'mine'", "mine"),
        ] {
            let scribe = Scribe::new(&toml_edit::de::from_str(settings).unwrap(), &http::client().unwrap());
            assert_eq!(scribe.unwrap().model, model, "{settings}");
        }
    }
}
