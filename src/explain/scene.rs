//! Flat shapes, drawn once and written as SVG or as PNG.

use anyhow::{Context, Result};
use tiny_skia::{Color, FillRule, Paint, PathBuilder, Pixmap, Stroke, Transform};

pub type Point = (f32, f32);
pub type Colour = [u8; 3];

pub const INK: Colour = [0x2b, 0x2f, 0x3a];
const MARGIN: f32 = 16.0;
const FONT_SIZE: f32 = 15.0;

struct Polygon {
    points: Vec<Point>,
    fill: Colour,
    outline: Option<Colour>,
}

/// A picture's extent, margins included.
struct Frame {
    left: f32,
    top: f32,
    width: f32,
    height: f32,
}

/// Later shapes cover earlier ones. The picture is as large as what is in it.
#[derive(Default)]
pub struct Scene {
    polygons: Vec<Polygon>,
    labels: Vec<(Point, String)>,
}

pub fn hex([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

impl Scene {
    pub fn polygon(&mut self, points: impl IntoIterator<Item = Point>, fill: Colour, outline: Option<Colour>) {
        self.polygons.push(Polygon { points: points.into_iter().collect(), fill, outline });
    }

    /// Our own words, centred on a point. Only SVG shows them.
    pub fn label(&mut self, at: Point, text: impl Into<String>) {
        self.labels.push((at, text.into()));
    }

    fn frame(&self) -> Frame {
        let mut points: Vec<Point> = self.polygons.iter().flat_map(|polygon| &polygon.points).copied().collect();
        for &((x, y), ref text) in &self.labels {
            let half_width = 0.28 * FONT_SIZE * text.len() as f32;
            points.extend([(x - half_width, y - FONT_SIZE), (x + half_width, y)]);
        }
        let xs = || points.iter().map(|&(x, _)| x);
        let ys = || points.iter().map(|&(_, y)| y);
        let left = xs().fold(f32::MAX, f32::min);
        let top = ys().fold(f32::MAX, f32::min);
        let width = xs().fold(f32::MIN, f32::max) - left + 2.0 * MARGIN;
        let height = ys().fold(f32::MIN, f32::max) - top + 2.0 * MARGIN;
        Frame { left: left - MARGIN, top: top - MARGIN, width: width.ceil(), height: height.ceil() }
    }

    pub fn svg(&self) -> String {
        let Frame { left, top, width, height } = self.frame();
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"{left:.1} {top:.1} {width} {height}\" \
             stroke-linejoin=\"round\" font-family=\"sans-serif\" font-size=\"{FONT_SIZE}\" text-anchor=\"middle\">\n\
             <rect x=\"{left:.1}\" y=\"{top:.1}\" width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n"
        );
        for Polygon { points, fill, outline } in &self.polygons {
            let points: Vec<_> = points.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
            let stroke = outline.map(|colour| format!(" stroke=\"{}\"", hex(colour))).unwrap_or_default();
            svg += &format!("<polygon points=\"{}\" fill=\"{}\"{stroke}/>\n", points.join(" "), hex(*fill));
        }
        for ((x, y), text) in &self.labels {
            svg += &format!("<text x=\"{x:.1}\" y=\"{y:.1}\" fill=\"{}\">{text}</text>\n", hex(INK));
        }
        svg + "</svg>\n"
    }

    /// At twice the size, to print well.
    pub fn png(&self) -> Result<Vec<u8>> {
        let Frame { left, top, width, height } = self.frame();
        let mut pixels = Pixmap::new(2 * width as u32, 2 * height as u32).context("the picture is too large")?;
        pixels.fill(Color::WHITE);
        let transform = Transform::from_translate(-left, -top).post_scale(2.0, 2.0);
        let paint = |[red, green, blue]: Colour| {
            let mut paint = Paint::default();
            paint.set_color_rgba8(red, green, blue, 255);
            paint
        };
        for Polygon { points, fill, outline } in &self.polygons {
            let mut path = PathBuilder::new();
            path.move_to(points[0].0, points[0].1);
            for &(x, y) in &points[1..] {
                path.line_to(x, y);
            }
            path.close();
            let path = path.finish().context("a shape is empty")?;
            pixels.fill_path(&path, &paint(*fill), FillRule::Winding, transform, None);
            if let Some(colour) = outline {
                pixels.stroke_path(&path, &paint(*colour), &Stroke::default(), transform, None);
            }
        }
        Ok(pixels.encode_png()?)
    }
}
