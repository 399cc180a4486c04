//! Signed requests about one Google spreadsheet. Unlike a calendar's, a write must not be repeated.

use jiff::tz::TimeZone;
use reqwest::{Client, Method};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{Credentials, Endpoints, Google, ServiceAccount, under};
use crate::Result;
use crate::failure::refused;

const SCOPE: &str = "https://www.googleapis.com/auth/spreadsheets";

pub struct Spreadsheet {
    google: Google,
    id: String,
    address: String,
}

impl Spreadsheet {
    /// A service account reaches only the spreadsheets that were shared with it.
    pub fn new(client: Client, endpoints: Endpoints, account: ServiceAccount, id: &str) -> Self {
        let address = account.client_email.clone();
        let google = Google::new(client, endpoints, Credentials::Service(account), TimeZone::UTC);
        Self { google: Google { scope: SCOPE, ..google }, id: id.into(), address }
    }

    pub async fn get<T: DeserializeOwned>(&self, query: &[(&str, &str)]) -> Result<T> {
        self.call(Method::GET, &self.id, query, None).await
    }

    /// Google applies all of `requests` or none.
    pub async fn update(&self, requests: Vec<Value>) -> Result<()> {
        let (path, body) = (format!("{}:batchUpdate", self.id), json!({"requests": requests}));
        self.call::<Value>(Method::POST, &path, &[], Some(&body)).await.map(drop)
    }

    async fn call<T: DeserializeOwned>(
        &self,
        method: Method,
        path: &str,
        query: &[(&str, &str)],
        body: Option<&Value>,
    ) -> Result<T> {
        let url = under(&self.google.endpoints.sheets, &["spreadsheets", path], query);
        let reply = self.google.send(method, url, None, body).await?;
        match reply.status.as_u16() {
            200 => serde_json::from_str(&reply.body).map_err(|_| reply.garbled()),
            400 => {
                Err(refused("Google refused the request. Check the tab's name, and that its cells are not protected"))
            }
            403 | 404 => Err(refused(format!(
                "check the sheet's address, share it with {} as an editor, and turn on the Sheets API in Google's console",
                self.address
            ))),
            _ => Err(reply.failure(None)),
        }
    }
}
