//! `IDxcValidator` and `IDxcValidator2`: check a container, and sign it if it is valid.

use dxil::container::{self, Container};

use crate::blob::Blob;
use crate::com::{BlobRef, Borrowed, Buffer, Class, Code, Guid, Interface, Memory, Out, Outcome, Unknown, interface};
use crate::container::check_root_signature;
use crate::result::{OperationResult, kind};
use crate::version;

const VALIDATOR: Guid = Guid::new(0xa6e82bd2_1fd7_4826_9811_2857e797f49a);
const VALIDATOR_2: Guid = Guid::new(0x458e1fd1_b1b2_4750_a6e1_9c10f03bed92);

const IN_PLACE: u32 = 1;
const ROOT_SIGNATURE_ONLY: u32 = 2;
const MODULE_ONLY: u32 = 4;

pub struct Validator;

impl Class for Validator {
    const INTERFACES: &[Interface] = &[
        interface!([VALIDATOR, VALIDATOR_2] => Self::validate, Self::validate_with_debug),
        interface!([version::INFO, version::INFO_2] => version::numbers, version::flags, version::commit),
    ];
}

/// The status that faults of the kind that `flags` ask about have, and those faults.
fn faults(bytes: &[u8], flags: u32) -> (Code, Vec<String>) {
    match Container::parse(bytes) {
        Err(error) => (Code::CONTAINER_INVALID, vec![error.to_string()]),
        Ok(container) if flags & ROOT_SIGNATURE_ONLY != 0 => (
            Code::INCORRECT_ROOT_SIGNATURE,
            check_root_signature(&container).err().iter().map(ToString::to_string).collect(),
        ),
        Ok(_) => {
            (Code::VERIFICATION_FAILED, dxil::validate::container(bytes).iter().map(ToString::to_string).collect())
        }
    }
}

fn signed(blob: &BlobRef, flags: u32) -> Result<Unknown, Code> {
    if flags & IN_PLACE == 0 {
        let mut bytes = blob.bytes().to_vec();
        container::sign(&mut bytes);
        return Ok(Blob::binary(&bytes));
    }
    // What we compiled is signed already, and may be in read-only memory by now.
    if !container::is_signed(blob.bytes()) {
        blob.edit(container::sign);
    }
    Ok(Blob::create(Memory::within(blob, 0..blob.bytes().len())?, blob.code_page()))
}

impl Validator {
    fn validate(&self, blob: Borrowed<BlobRef>, flags: u32, out: Out<Option<Unknown>>) -> Outcome {
        out.set(None)?;
        match flags {
            MODULE_ONLY => return Err(Code::NOT_IMPLEMENTED),
            _ if flags & !(IN_PLACE | ROOT_SIGNATURE_ONLY) != 0 => return Err(Code::INVALID_ARGUMENT),
            _ => {}
        }
        let blob = blob.get()?;
        let result = match faults(blob.bytes(), flags) {
            (_, faults) if faults.is_empty() => OperationResult::new(Code::OK, kind::OBJECT, signed(blob, flags)?, ""),
            (status, faults) => OperationResult::failure(
                status,
                &faults.iter().map(|fault| format!("error: {fault}\n")).collect::<String>(),
            ),
        };
        out.set(Some(Unknown::new(result)))
    }

    /// The debug module would only add source lines to the messages.
    fn validate_with_debug(
        &self,
        blob: Borrowed<BlobRef>,
        flags: u32,
        _: Option<&Buffer>,
        out: Out<Option<Unknown>>,
    ) -> Outcome {
        self.validate(blob, flags, out)
    }
}
