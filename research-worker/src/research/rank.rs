//! Scores texts against a question with BM25, in any script and with no word lists.

use std::collections::HashMap;

const K1: f32 = 1.2;
const B: f32 = 0.6;
/// A word also counts by its first letters, so that "opens" meets "opening" and "Sun" meets "Sunday".
const STEMS: [usize; 3] = [3, 4, 6];

/// One score for each of `texts`; zero where nothing matches.
pub fn scores<'a>(question: &str, texts: impl Iterator<Item = &'a str>) -> Vec<f32> {
    let mut wanted = HashMap::new();
    terms(question, |term| {
        let next = wanted.len();
        wanted.entry(term.to_owned()).or_insert(next);
    });
    let mut texts_with = vec![0.0_f32; wanted.len()];
    let count = |text| {
        let (mut length, mut found) = (0.0_f32, Vec::new());
        terms(text, |term| {
            length += 1.0;
            found.extend(wanted.get(term).copied());
        });
        found.sort_unstable();
        let found: Vec<_> = found.chunk_by(usize::eq).map(|run| (run[0], run.len() as f32)).collect();
        found.iter().for_each(|&(term, _)| texts_with[term] += 1.0);
        (length, found)
    };
    let counted: Vec<_> = texts.map(count).collect();

    let total = counted.len() as f32;
    let usual_length = counted.iter().map(|(length, _)| length).sum::<f32>() / total;
    let score = |(length, found): &(f32, Vec<(usize, f32)>)| {
        let weigh = |&(term, times): &(usize, f32)| {
            let rarity = (1.0 + (total - texts_with[term] + 0.5) / (texts_with[term] + 0.5)).ln();
            rarity * times * (K1 + 1.0) / (times + K1 * (1.0 - B + B * length / usual_length))
        };
        found.iter().map(weigh).fold(0.0, |sum, weight| sum + weight)
    };
    counted.iter().map(score).collect()
}

/// The positions of `scores`, best first; equals keep their order.
pub fn best_first(scores: &[f32]) -> Vec<usize> {
    let mut order: Vec<_> = (0..scores.len()).collect();
    order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    order
}

fn terms(text: &str, mut visit: impl FnMut(&str)) {
    let text = text.to_lowercase();
    for word in text.split(|character: char| !character.is_alphanumeric() || is_unspaced(character)) {
        let stems = STEMS.iter().filter_map(|&letters| word.get(..word.char_indices().nth(letters)?.0));
        stems.chain([word]).filter(|term| !term.is_empty()).for_each(&mut visit);
    }
    for run in text.split(|character| !is_unspaced(character)) {
        let edges: Vec<_> = run.char_indices().map(|(at, _)| at).chain([run.len()]).collect();
        edges.windows(edges.len().clamp(2, 3)).filter_map(|pair| run.get(pair[0]..*pair.last()?)).for_each(&mut visit);
    }
}

/// Thai, Lao, Burmese, Khmer, Japanese, Chinese and Korean, which are matched by pairs of characters.
fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{E00}'..='\u{EFF}' | '\u{1000}'..='\u{109F}' | '\u{1780}'..='\u{17FF}')
        || matches!(character, '\u{3040}'..='\u{30FF}' | '\u{3400}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7AF}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_text_that_answers_ranks_first_in_any_script() {
        for (question, other, answer) in [
            ("When is the pool open on Sunday?", "The café is on the ground floor.", "Opening hours: Sun 9-17"),
            ("Когда открывается бассейн?", "Кафе на первом этаже.", "Часы открытия бассейна: 9-17"),
            ("游泳池星期天几点开门？", "咖啡厅在一楼。", "本游泳池于星期天九点开放。"),
            ("สระว่ายน้ำเปิดกี่โมง", "ร้านกาแฟอยู่ชั้นล่าง", "วันอาทิตย์สระว่ายน้ำเปิดเก้าโมง"),
            ("متى يفتح المسبح؟", "المقهى في الطابق الأرضي", "يفتح المسبح في التاسعة"),
        ] {
            assert_eq!(best_first(&scores(question, [other, "", other, answer].into_iter()))[0], 3, "{question}");
        }
    }
}
