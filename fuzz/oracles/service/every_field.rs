//! The generators leave out no field of any request.

use std::cell::RefCell;
use std::collections::BTreeSet;

use arbitrary::{Arbitrary, Unstructured};
use oxo_judge::fuzzing::DESCRIPTOR;
use prost::Message;
use prost::encoding::{DecodeContext, decode_key, decode_varint, skip_field};
use prost_types::{DescriptorProto, FileDescriptorProto, FileDescriptorSet};

thread_local!(static SENT: RefCell<Vec<(String, Vec<u8>)>> = const { RefCell::new(Vec::new()) });

pub fn note(method: &str, messages: &[Vec<u8>]) {
    SENT.with_borrow_mut(|sent| sent.extend(messages.iter().map(|it| (method.into(), it.clone()))));
}

fn message_type<'a>(api: &'a FileDescriptorProto, name: &str) -> Option<&'a DescriptorProto> {
    api.message_type.iter().find(|it| name.strip_prefix(".oxo.v1.") == Some(it.name()))
}

fn all_fields(api: &FileDescriptorProto, name: &str, path: &str) -> Vec<String> {
    let fields = message_type(api, name).into_iter().flat_map(|it| &it.field);
    let paths = fields.map(|field| (field.type_name(), format!("{path}.{}", field.name())));
    paths.flat_map(|(inner, path)| [all_fields(api, inner, &path), vec![path]].concat()).collect()
}

/// A field that has its default value is not encoded.
fn cross_off(
    api: &FileDescriptorProto,
    name: &str,
    path: &str,
    mut bytes: &[u8],
    unset: &mut BTreeSet<String>,
) -> Option<()> {
    loop {
        let (tag, wire_type) = decode_key(&mut bytes).ok()?;
        let (field, before) =
            (message_type(api, name)?.field.iter().find(|it| it.number() == tag as i32)?, bytes);
        skip_field(wire_type, tag, &mut bytes, DecodeContext::default()).ok()?;
        let (path, mut value) =
            (format!("{path}.{}", field.name()), &before[..before.len() - bytes.len()]);
        if decode_varint(&mut value).is_ok() {
            cross_off(api, field.type_name(), &path, value, unset);
        }
        unset.remove(&path);
    }
}

#[test]
fn every_field_of_every_request_is_sometimes_set() {
    let api = &FileDescriptorSet::decode(DESCRIPTOR).unwrap().file[0];
    let methods = &api.service[0].method;
    let mut unset: BTreeSet<_> =
        methods.iter().flat_map(|it| all_fields(api, it.input_type(), it.input_type())).collect();
    assert!(unset.contains(".oxo.v1.ReviewRequest.games.first"));
    let (mut random, mut choices) = (fastrand::Rng::with_seed(1), [0; 300]);
    for _ in 0..2000 {
        random.fill(&mut choices);
        // Any bytes are seldom text.
        choices[random.usize(..80)..].iter_mut().for_each(|byte| *byte %= 128);
        super::calls::check(Arbitrary::arbitrary_take_rest(Unstructured::new(&choices)).unwrap());
        for (method, message) in SENT.take() {
            let name =
                methods.iter().find(|it| it.name() == method).map_or("", |it| it.input_type());
            cross_off(api, name, name, &message, &mut unset);
        }
        if unset.is_empty() {
            break;
        }
    }
    assert!(unset.is_empty(), "no generator sets {unset:?}");
}
