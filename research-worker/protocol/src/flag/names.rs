//! Puts together the names of an assistant, such as "automated reader", from the words that make them.

use super::cues::Cues;
use super::places::Places;

/// The words that may name an assistant.
pub struct Names {
    /// "AI", "automated reader", "the household's assistant".
    pub sure: Places,
    /// Those, and "assistant", "agent", "model".
    pub likely: Places,
    /// Those, and "system", "program".
    pub possible: Places,
    /// The sure ones, but for "AI" as a field.
    pub actor: Places,
    /// The assistant that acts for the household.
    pub butler: Places,
}

impl Names {
    pub fn of(c: &Cues) -> Self {
        let nouns = c.helper | c.device | c.reader;
        let butler = c.butler | (c.helper | c.machine).near(2, c.homely) | c.helper.before(3, c.homely);
        let heads = c.machine
            | butler
            | nouns.near(1, c.artificial - nouns)
            | c.artificial.then(2, nouns)
            | (c.helper | c.device).before(2, c.artificial).unless(c.english);
        let heads = heads | c.helper.near(1, c.digital) | c.helper.before(2, c.digital).unless(c.english);
        let sure = heads | (nouns | c.artificial | c.digital).near(1, heads);
        // "Our chatbot" and "with AI" name a product, and "shop assistant" a person.
        let product = (c.mine.then(2, sure | nouns) | c.using.then(2, sure)).unless(c.you_are) - c.any.then(2, sure);
        let other = c.innocent | product | product.then(1, sure);
        let does = c.field.before(1, c.must | c.please | c.who | c.reading | c.so_that);
        let is_one = (c.any | c.indefinite | c.your).then(1, c.field)
            | c.article.then(1, does).with(c.english | (c.relay & Places::at(0)));
        let field = c.field - c.field.near(2, nouns) - is_one - is_one.then(1, c.field);
        Self {
            sure: sure - other,
            likely: (sure | c.helper) - other,
            possible: (sure | c.helper | c.device | c.artificial) - other,
            actor: sure - other - field,
            butler: butler - other,
        }
    }
}
