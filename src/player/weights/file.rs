//! Reads and writes weights files. This file handles the header and the checksum, which all formats
//! share, and the body of format 2. `docs/weights.md` specifies the layout.

use super::rice::{BitReader, BitWriter};
use super::{format_1, quantisation_step, BadWeights, Tensor, Weights, MOST_NUMBERS};
use crate::checksum::checksum;
use std::collections::BTreeMap;

const MAGIC: &[u8] = b"TUMBLNET";
const VERSION: u8 = 2;

impl Weights {
    /// Decodes the contents of a weights file of any format.
    pub fn decode(file: &[u8]) -> Result<Weights, BadWeights> {
        let no_header = || BadWeights::because("not a weights file: it lacks the TUMBLNET header");
        let (content, &sum) = file.split_last_chunk().ok_or_else(no_header)?;
        let Some([version, body @ ..]) = content.strip_prefix(MAGIC) else { return Err(no_header()) };
        match *version {
            1 | VERSION if u64::from_le_bytes(sum) != checksum(content) => {
                Err(BadWeights::because("the weights are damaged or cut short: their checksum is wrong"))
            }
            1 => format_1::decode(body),
            VERSION => decode(body),
            _ => Err(BadWeights(format!("weights format {version}, but this release reads 1 and {VERSION}"))),
        }
    }

    /// Encodes the weights as a file of the newest format.
    pub fn encode(&self) -> Vec<u8> {
        let mut writer = BitWriter::default();
        writer.bits(self.0.len() as u32, 8);
        for (name, tensor) in &self.0 {
            for byte in name.bytes().chain([0]) {
                writer.bits(byte.into(), 8);
            }
            let (rows, columns) = tensor.shape();
            writer.bits(rows as u32, 16);
            writer.bits(columns as u32, 16);
            for row in tensor.numbers.chunks(columns) {
                let step = quantisation_step(row);
                writer.bits(step as u32, 16);
                writer.numbers(row, step);
            }
        }
        let mut file = [MAGIC, &[VERSION], &writer.bytes].concat();
        file.extend(checksum(&file).to_le_bytes());
        file
    }
}

fn decode(body: &[u8]) -> Result<Weights, BadWeights> {
    let mut reader = BitReader::new(body);
    let mut tensors = BTreeMap::new();
    let mut total = 0;
    for _ in 0..reader.bits(8) {
        let name: String =
            std::iter::repeat_with(|| char::from(reader.bits(8) as u8)).take_while(|&c| c != '\0').take(64).collect();
        let rows = reader.bits(16) as usize;
        let columns = reader.bits(16) as usize;
        total += rows * columns;
        if rows * columns == 0 || total > MOST_NUMBERS {
            return Err(BadWeights(format!(
                "{name:?} is {rows} by {columns}, but weights hold 1 to {MOST_NUMBERS} numbers"
            )));
        }
        let mut numbers = vec![0; rows * columns];
        for row in numbers.chunks_mut(columns) {
            let step = reader.bits(16) as i16;
            reader.numbers(row, step);
        }
        if tensors.insert(name.clone(), Tensor { columns, numbers }).is_some() {
            return Err(BadWeights(format!("the weights hold {name:?} twice")));
        }
    }
    if !reader.is_at_end() {
        return Err(BadWeights::because("the number of weights does not match the network's shape"));
    }
    Weights::new(tensors)
}
