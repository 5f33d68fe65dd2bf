//! Builds an SVG picture from flat shapes and labels.

pub type Point = (f32, f32);
pub type Colour = [u8; 3];

pub const INK: Colour = [0x2b, 0x2f, 0x3a];
const MARGIN: f32 = 16.0;
const FONT_SIZE: f32 = 15.0;

/// A picture that grows to fit what is drawn in it. Later shapes cover earlier ones.
#[derive(Default)]
pub struct Scene {
    elements: String,
    /// The points that the picture must hold.
    extent: Vec<Point>,
}

pub fn hex([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

impl Scene {
    pub fn polygon(&mut self, points: impl IntoIterator<Item = Point>, fill: Colour, outline: Option<Colour>) {
        let mut corners = Vec::new();
        for (x, y) in points {
            corners.push(format!("{x:.1},{y:.1}"));
            self.extent.push((x, y));
        }
        let stroke = outline.map(|colour| format!(" stroke=\"{}\"", hex(colour))).unwrap_or_default();
        self.elements += &format!("<polygon points=\"{}\" fill=\"{}\"{stroke}/>\n", corners.join(" "), hex(fill));
    }

    /// Draws a text centred on a point. The text is not escaped, so it must not come from a user.
    pub fn label(&mut self, (x, y): Point, text: &str) {
        let half_width = 0.28 * FONT_SIZE * text.len() as f32;
        self.extent.extend([(x - half_width, y - FONT_SIZE), (x + half_width, y)]);
        self.elements += &format!("<text x=\"{x:.1}\" y=\"{y:.1}\" fill=\"{}\">{text}</text>\n", hex(INK));
    }

    pub fn svg(&self) -> String {
        let (left, width) = span(self.extent.iter().map(|&(x, _)| x));
        let (top, height) = span(self.extent.iter().map(|&(_, y)| y));
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"{left:.1} {top:.1} {width} {height}\" \
             stroke-linejoin=\"round\" font-family=\"sans-serif\" font-size=\"{FONT_SIZE}\" text-anchor=\"middle\">\n\
             <rect x=\"{left:.1}\" y=\"{top:.1}\" width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n{}</svg>\n",
            self.elements
        )
    }
}

/// Returns where the picture starts along one axis, and how long it is, margins included.
fn span(places: impl Iterator<Item = f32> + Clone) -> (f32, f32) {
    let first = places.clone().fold(f32::MAX, f32::min);
    let last = places.fold(f32::MIN, f32::max);
    (first - MARGIN, (last - first + 2.0 * MARGIN).ceil())
}
