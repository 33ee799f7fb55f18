//! `IDxcValidator` and `IDxcValidator2`: check a container, and sign it if it is valid.

use dxil::container::{self, Container, Part};
use dxil::validate::{self, Fault, Rule};

use crate::blob::Blob;
use crate::com::{self, BlobRef, Borrowed, Buffer, Class, Code, Guid, Interface, Out, Outcome, Unknown, interface};
use crate::original;
use crate::result::{OperationResult, kind};
use crate::version::{self, HasVersion};

pub const VALIDATOR: Guid = Guid::new(0xa6e82bd2_1fd7_4826_9811_2857e797f49a);
const VALIDATOR_2: Guid = Guid::new(0x458e1fd1_b1b2_4750_a6e1_9c10f03bed92);

const IN_PLACE: u32 = 1;
const ROOT_SIGNATURE_ONLY: u32 = 2;
const MODULE_ONLY: u32 = 4;

pub struct Validator;

impl HasVersion for Validator {}

impl Class for Validator {
    const INTERFACES: &[Interface] = &[
        interface!([VALIDATOR, VALIDATOR_2] => Self::validate, Self::validate_with_debug),
        interface!([version::INFO, version::INFO_2] => Self::numbers, Self::flags, Self::commit),
    ];
}

/// A status, and the faults that it stands for.
type Rejection = (Code, Vec<String>);

fn verdict(faults: Vec<Fault>) -> Result<(), Rejection> {
    let status = match faults.first().map(|fault| fault.rule) {
        None => return Ok(()),
        Some(Rule::PartInvalid | Rule::PartMatches | Rule::PartMissing | Rule::PartRepeated) => {
            Code::MALFORMED_CONTAINER
        }
        Some(_) => Code::VERIFICATION_FAILED,
    };
    Err((status, faults.iter().map(Fault::to_string).collect()))
}

fn rejection<E: ToString>(status: Code) -> impl Fn(E) -> Rejection {
    move |error| (status, vec![error.to_string()])
}

fn check(bytes: &[u8], flags: u32) -> Result<(), Rejection> {
    if flags == MODULE_ONLY {
        if Container::is_container(bytes) {
            return Err("a container is not a module").map_err(rejection(Code::INVALID_ARGUMENT));
        }
        let module = dxil::bitcode::read(bytes).map_err(rejection(Code::VERIFICATION_FAILED))?;
        let program = dxil::metadata::read(&module).map_err(rejection(Code::VERIFICATION_FAILED))?;
        return verdict(validate::module(&module, &program));
    }
    let container = Container::parse(bytes).map_err(rejection(Code::CONTAINER_INVALID))?;
    if flags & ROOT_SIGNATURE_ONLY == 0 {
        return verdict(validate::container(bytes));
    }
    let data = container.part(Part::ROOT_SIGNATURE).ok_or("the container has no root signature");
    let data = data.map_err(rejection(Code::MISSING_PART))?;
    container.check_root_signature(data).map_err(rejection(Code::INCORRECT_ROOT_SIGNATURE))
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
    blob.cast(BlobRef::ID)
}

impl Validator {
    fn validate(&self, blob: Borrowed<BlobRef>, flags: u32, out: Out<Option<Unknown>>) -> Outcome {
        out.set(None)?;
        if flags != MODULE_ONLY && flags & !(IN_PLACE | ROOT_SIGNATURE_ONLY) != 0 {
            return Err(Code::INVALID_ARGUMENT);
        }
        if let Some(original) = original::for_container(blob.get()?.bytes()) {
            return com::original::Validator::new(original)?.validate(blob, flags, out);
        }
        let blob = blob.get()?;
        let result = match check(blob.bytes(), flags) {
            Ok(()) if flags == MODULE_ONLY => OperationResult::refusal(Code::OK, ""),
            Ok(()) => OperationResult::new(Code::OK, kind::OBJECT, signed(blob, flags)?, ""),
            Err((status, faults)) => {
                let messages: String = faults.iter().map(|fault| format!("error: {fault}\n")).collect();
                OperationResult::failure(status, &messages)
            }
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
