//! The `[weather]` table.

use serde::Deserialize;

use super::WebAddress;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct WeatherSettings {
    /// The home town, until `/home` sets another.
    pub place: Option<String>,
    /// By default, whether the household's zone is one of the United States'.
    pub fahrenheit: Option<bool>,
    pub forecast_url: Option<WebAddress>,
    pub geocoding_url: Option<WebAddress>,
}
