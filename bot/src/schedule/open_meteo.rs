//! Asks Open-Meteo where a place is, and what its weather will be.

use std::cmp::Reverse;
use std::time::Duration;

use anyhow::Result;
use butler_core::{Kind, Language, Rich, Text, say, shorten};
use butler_household::names::folded;
use butler_household::weather::Forecast;
use futures_util::future::try_join_all;
use reqwest::{Client, Response};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use url::Url;

use crate::http;
use crate::settings::{Settings, WebAddress};

const PATIENCE: Duration = Duration::from_secs(8);
const FAHRENHEIT_ZONES: [&str; 11] = [
    "US/",
    "New_York",
    "Chicago",
    "Denver",
    "Los_Angeles",
    "Phoenix",
    "Anchorage",
    "Honolulu",
    "Detroit",
    "Boise",
    "Indiana",
];

pub struct OpenMeteo {
    http: Client,
    forecasts: Url,
    places: Url,
    /// Those in which a place may be named, English first.
    languages: Vec<String>,
    fahrenheit: bool,
}

#[derive(Deserialize)]
struct Places {
    #[serde(default)]
    results: Vec<Place>,
}

#[derive(Deserialize)]
struct Place {
    latitude: f64,
    longitude: f64,
    name: Option<String>,
    admin1: Option<String>,
    country: Option<String>,
    country_code: Option<String>,
    population: Option<u64>,
}

impl Place {
    fn is_in(&self, region: &str) -> bool {
        let region = match region.trim().to_lowercase().as_str() {
            "uk" => "gb".to_owned(),
            "usa" => "us".to_owned(),
            region => region.to_owned(),
        };
        [&self.admin1, &self.country, &self.country_code]
            .into_iter()
            .flatten()
            .any(|name| name.to_lowercase() == region)
    }
}

impl OpenMeteo {
    pub fn new(settings: &Settings, http: &Client) -> Self {
        let (weather, zone) = (&settings.weather, settings.timezone.as_deref().unwrap_or_default());
        let mut languages = Language::ALL.map(|language| language.code().to_owned()).to_vec();
        let own = settings.research.language.as_deref().and_then(|code| code.split('-').next()).map(str::to_lowercase);
        languages.extend(own.filter(|own| !languages.contains(own)));
        Self {
            http: http.clone(),
            languages,
            forecasts: WebAddress::or(weather.forecast_url.as_ref(), "https://api.open-meteo.com"),
            places: WebAddress::or(weather.geocoding_url.as_ref(), "https://geocoding-api.open-meteo.com"),
            fahrenheit: weather.fahrenheit.unwrap_or(FAHRENHEIT_ZONES.iter().any(|name| zone.contains(name))),
        }
    }

    /// The forecast, with the full name of the place that was found, or else the reason for a member.
    pub async fn forecast(&self, wanted: &Text) -> Result<(Text, Forecast), Rich> {
        let place = self.find(wanted.as_str()).await?.ok_or_else(|| say!("weather-no-place", place = wanted))?;
        let (latitude, longitude) = (place.latitude.to_string(), place.longitude.to_string());
        let query = [
            ("latitude", latitude.as_str()),
            ("longitude", longitude.as_str()),
            ("current", "temperature_2m"),
            ("daily", Forecast::DAILY),
            ("temperature_unit", if self.fahrenheit { "fahrenheit" } else { "celsius" }),
            ("timezone", "auto"),
            ("forecast_days", "8"),
        ];
        let mut forecast: Forecast = self.get(&self.forecasts, "v1/forecast", &query).await?;
        forecast.fahrenheit = self.fahrenheit;
        let name = [place.name, place.admin1, place.country].into_iter().flatten().collect::<Vec<_>>().join(", ");
        Ok((Text::line(Kind::Outside, &shorten(&name, 120)), forecast))
    }

    /// The service matches a name in one language only: in English, "München" is a village. So each
    /// language gives its best, and the largest of those wins.
    async fn find(&self, wanted: &str) -> Result<Option<Place>, Rich> {
        let found = try_join_all(self.languages.iter().map(|language| self.find_in(language, wanted))).await?;
        let town = folded(wanted.split(',').next().unwrap_or_default());
        let rank =
            |place: &Place| Reverse((place.name.as_deref().map(folded).as_ref() == Some(&town), place.population));
        Ok(found.into_iter().flatten().min_by_key(rank))
    }

    /// The service often finds nothing for "Paris, Texas", so the town's namesakes are sifted here.
    async fn find_in(&self, language: &str, wanted: &str) -> Result<Option<Place>, Rich> {
        let search = async |name: &str, count: &str| {
            let query = [("name", name), ("count", count), ("language", language)];
            self.get::<Places>(&self.places, "v1/search", &query).await.map(|places| places.results.into_iter())
        };
        match (search(wanted, "1").await?.next(), wanted.split_once(',')) {
            (None, Some((town, regions))) => {
                Ok(search(town, "100").await?.find(|place| regions.split(',').all(|region| place.is_in(region))))
            }
            (found, _) => Ok(found),
        }
    }

    async fn get<T: DeserializeOwned>(&self, base: &Url, path: &str, query: &[(&str, &str)]) -> Result<T, Rich> {
        let answer = async {
            let sent = self.http.get(http::under(base, path)).query(query).timeout(PATIENCE).send().await;
            let body = http::body(sent.and_then(Response::error_for_status).map_err(http::cause)?).await;
            serde_json::from_slice(&body.map_err(http::cause)?.unwrap_or_default())
                .map_err(|_| "it cannot be read".into())
        };
        answer.await.map_err(|why: String| {
            tracing::warn!("no answer from the weather service: {why}");
            say!("weather-down")
        })
    }
}
