//! What a picture needs in order to be a file.

/// Pixels for each unit of the layout, so that the picture is sharp on a slide.
const PNG_SCALE: f64 = 2.0;
/// The canvas of every browser can hold this much.
pub const MAX_PNG_SIDE: f64 = 8192.0;
pub const MAX_PNG_PIXELS: f64 = 16_000_000.0;

pub fn png_size(width: f64, height: f64) -> (u32, u32) {
    let scale =
        PNG_SCALE.min(MAX_PNG_SIDE / width.max(height)).min((MAX_PNG_PIXELS / (width * height)).sqrt());
    let pixels = |length: f64| ((length * scale) as u32).max(1);
    (pixels(width), pixels(height))
}

/// XML cannot hold most control characters, even escaped, so each becomes its symbol.
pub fn well_formed(xml: &str) -> String {
    const SYMBOL_FOR_NUL: u32 = 0x2400;
    let allowed = |it| match it {
        '\t' | '\n' | '\r' => Some(it),
        '\0'..' ' => char::from_u32(SYMBOL_FOR_NUL + u32::from(it)),
        '\u{FFFE}' | '\u{FFFF}' => None,
        _ => Some(it),
    };
    xml.chars().map(|it| allowed(it).unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

/// A browser gives a mixed colour as `color(srgb …)`, which few other programs can read.
pub fn as_rgba(colour: &str) -> Option<String> {
    let parts = colour.strip_prefix("color(srgb ")?.strip_suffix(')')?;
    let (channels, alpha) = parts.split_once(" / ").unwrap_or((parts, "1"));
    let mut rgba = String::from("rgba(");
    for channel in channels.split(' ') {
        rgba += &format!("{}, ", (serde_json::from_str::<f64>(channel).ok()? * 255.0).round() as u8);
    }
    Some(rgba + alpha + ")")
}
