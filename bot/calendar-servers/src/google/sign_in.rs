//! Google's sign-in with no inbound port, service accounts, and the tokens that both give.

use base64::Engine;
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD};
use reqwest::Client;
use ring::signature::{RSA_PKCS1_SHA256, RsaKeyPair};
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use serde_json::json;
use url::Url;

use super::Endpoints;
use crate::failure::refused;
use crate::http::{Effect, exchange};
use crate::{Failure, Result};

pub(super) const EVENTS: &str = "https://www.googleapis.com/auth/calendar.events";
const CALENDAR_LIST: &str = "https://www.googleapis.com/auth/calendar.calendarlist.readonly";
const TASKS: &str = "https://www.googleapis.com/auth/tasks";
/// Browsers refuse port 1 outright, so the code reaches no program and stays in the address bar.
const REDIRECT: &str = "http://127.0.0.1:1/";

#[derive(Debug)]
pub enum Credentials {
    Person {
        client_id: String,
        client_secret: SecretString,
        refresh_token: SecretString,
    },
    /// Reaches calendars that were shared with its address. It has no tasks and cannot invite guests.
    Service(ServiceAccount),
}

#[derive(Debug, Deserialize)]
pub struct ServiceAccount {
    /// The address to share a calendar with.
    pub client_email: String,
    private_key: SecretString,
}

impl ServiceAccount {
    /// Reads the JSON key file from Google's console.
    pub fn from_json(text: &str) -> Result<Self> {
        let account: Self = serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|_| bad_key())?;
        account.key().map(|_| account)
    }

    fn key(&self) -> Result<RsaKeyPair> {
        let encoded: String = self.private_key.expose_secret().lines().filter(|line| !line.starts_with('-')).collect();
        RsaKeyPair::from_pkcs8(&BASE64_STANDARD.decode(encoded).map_err(|_| bad_key())?).map_err(|_| bad_key())
    }

    /// A signed request for an hour's access (RFC 7523).
    fn assertion(&self, audience: &Url, scope: &str) -> Result<String> {
        let now = jiff::Timestamp::now().as_second();
        let claims = json!({"iss": self.client_email, "scope": scope, "aud": audience, "iat": now, "exp": now + 3600});
        let parts =
            [json!({"alg": "RS256", "typ": "JWT"}), claims].map(|part| BASE64_URL_SAFE_NO_PAD.encode(part.to_string()));
        let (message, key) = (parts.join("."), self.key()?);
        let mut signature = vec![0; key.public().modulus_len()];
        key.sign(&RSA_PKCS1_SHA256, &ring::rand::SystemRandom::new(), message.as_bytes(), &mut signature)
            .map_err(|_| bad_key())?;
        Ok(format!("{message}.{}", BASE64_URL_SAFE_NO_PAD.encode(signature)))
    }
}

fn bad_key() -> Failure {
    Failure::Credentials("this is not a service account's key. In Google's console, add a key of type JSON".into())
}

#[derive(Deserialize)]
pub(super) struct Grant {
    pub access_token: SecretString,
    pub expires_in: i64,
    refresh_token: Option<SecretString>,
    scope: Option<String>,
}

async fn ask(client: &Client, endpoints: &Endpoints, form: &[(&str, &str)], if_invalid: &str) -> Result<Grant> {
    let reply = exchange(client.post(endpoints.token.clone()).form(form), Effect::Read).await?;
    if reply.status.is_success() {
        return serde_json::from_str(&reply.body).map_err(|_| reply.garbled());
    }
    let error: serde_json::Value = serde_json::from_str(&reply.body).unwrap_or_default();
    Err(match error["error"].as_str() {
        Some("invalid_grant") => Failure::Credentials(if_invalid.into()),
        Some("invalid_client" | "unauthorized_client" | "deleted_client" | "disabled_client") => Failure::Credentials(
            "Google does not accept this client id and secret. Make an OAuth client of type Desktop app, then run \
             `butler calendar add`"
                .into(),
        ),
        // A missing token service must not read as a missing event.
        _ if matches!(reply.status.as_u16(), 404 | 410) => reply.garbled(),
        reason => reply.failure(reason),
    })
}

impl Credentials {
    /// A person chose what to allow when they signed in. A service account asks for `scope`.
    pub(super) async fn grant(&self, client: &Client, endpoints: &Endpoints, scope: &str) -> Result<Grant> {
        match self {
            Self::Person { client_id, client_secret, refresh_token } => {
                let form = [
                    ("grant_type", "refresh_token"),
                    ("client_id", client_id),
                    ("client_secret", client_secret.expose_secret()),
                    ("refresh_token", refresh_token.expose_secret()),
                ];
                let fix = "Google's sign-in has expired or was revoked. Run `butler calendar add` to sign in again. If this \
                           happens every 7 days, publish the app in Google's console, as it is still in Testing";
                ask(client, endpoints, &form, fix).await
            }
            Self::Service(account) => {
                let assertion = account.assertion(&endpoints.token, scope)?;
                let form = [("grant_type", "urn:ietf:params:oauth:grant-type:jwt-bearer"), ("assertion", &assertion)];
                let fix = "Google refused the service account's key. Check this machine's clock, or make a new key \
                           and run `butler calendar add`";
                ask(client, endpoints, &form, fix).await
            }
        }
    }
}

/// A sign-in under way: show [`Self::url`], then pass what the person pastes to [`Self::finish`].
#[derive(Debug)]
pub struct SignIn {
    endpoints: Endpoints,
    client_id: String,
    client_secret: SecretString,
    state: String,
    verifier: SecretString,
}

fn random() -> Result<String> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).map_err(|error| refused(format!("this machine gives no random numbers ({error})")))?;
    Ok(BASE64_URL_SAFE_NO_PAD.encode(bytes))
}

impl SignIn {
    pub fn start(endpoints: Endpoints, client_id: &str, client_secret: SecretString) -> Result<Self> {
        Ok(Self {
            endpoints,
            client_id: client_id.trim().into(),
            client_secret,
            state: random()?,
            verifier: random()?.into(),
        })
    }

    /// The page to open. After consent the browser fails to load an address on 127.0.0.1, which is the one to paste.
    pub fn url(&self) -> Url {
        let challenge = ring::digest::digest(&ring::digest::SHA256, self.verifier.expose_secret().as_bytes());
        let mut url = self.endpoints.consent.clone();
        url.query_pairs_mut().extend_pairs([
            ("client_id", self.client_id.as_str()),
            ("redirect_uri", REDIRECT),
            ("response_type", "code"),
            ("scope", &[EVENTS, CALENDAR_LIST, TASKS].join(" ")),
            ("access_type", "offline"),
            ("prompt", "consent"),
            ("state", &self.state),
            ("code_challenge", &BASE64_URL_SAFE_NO_PAD.encode(challenge)),
            ("code_challenge_method", "S256"),
        ]);
        url
    }

    /// Returns the refresh token to keep. After a wrong paste it can be called again.
    pub async fn finish(&self, client: &Client, pasted: &str) -> Result<SecretString> {
        let pasted: String = pasted.split_whitespace().collect();
        let query = pasted.trim_matches(['"', '\'', '<', '>']).split(['?', '#']).nth(1).unwrap_or_default();
        let field = |name| url::form_urlencoded::parse(query.as_bytes()).find(|pair| pair.0 == name).map(|pair| pair.1);
        let code = match (field("code"), field("error"), field("state")) {
            (_, Some(_), _) => Err("access was not allowed. Open the link again and choose Allow"),
            (None, ..) => {
                Err("paste the whole address of the page that failed to load. It starts with http://127.0.0.1")
            }
            (Some(code), _, Some(state)) if state == self.state => Ok(code),
            _ => {
                Err("that address is from another sign-in. Open the newest link and paste the address that it ends on")
            }
        };
        let form = [
            ("grant_type", "authorization_code"),
            ("code", &code.map_err(refused)?),
            ("client_id", &self.client_id),
            ("client_secret", self.client_secret.expose_secret()),
            ("redirect_uri", REDIRECT),
            ("code_verifier", self.verifier.expose_secret()),
        ];
        let grant =
            ask(client, &self.endpoints, &form, "that address has expired or was used. Open the link again").await?;
        if grant.scope.is_some_and(|granted| !granted.split(' ').any(|scope| scope == EVENTS || scope == TASKS)) {
            return Err(refused(
                "no access was ticked. Open the link again and tick the boxes for calendars and tasks",
            ));
        }
        grant.refresh_token.ok_or_else(|| refused("Google gave no lasting access. Open the link again"))
    }
}
