//! Verifies that an SSH signature matches its record. Whether the key is trusted is decided by the review policy.

use serde::{Deserialize, Serialize};
use ssh_key::public::KeyData;
use ssh_key::{HashAlg, PublicKey, SshSig};

use super::{FormatError, check_id, digest};

/// Keeps a signature on a commit or a file from being accepted for a record, and the other way round.
pub const NAMESPACE: &str = "git-ctx";

/// As `ssh-keygen -Y sign` writes it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Signature(String);

/// A record that says who decided something, and may have a signature to prove it.
///
/// Its id excludes the signature. Anyone can re-encode a signature, and that must not turn an overridden decision into
/// a new one. The file name covers the signature instead, so that no merge drops a signature.
pub trait Signable {
    /// The bytes that are hashed for its id, and signed.
    fn canonical(&self) -> String;

    fn id(&self) -> &str;

    fn signature(&self) -> Option<&Signature>;

    fn sign(&mut self, signature: Signature);

    fn file_name(&self) -> String {
        let suffix = self.signature().map(|signature| format!("-{}", digest(signature.0.trim())));
        format!("{}{}.yaml", self.id(), suffix.unwrap_or_default())
    }

    fn check(&self) -> Result<(), FormatError> {
        let canonical = self.canonical();
        check_id(self.id(), &digest(&canonical))?;
        let verified = self.signature().map_or(Ok(()), |signature| signature.verify(&canonical));
        verified.map_err(|cause| format!("its signature does not match it: {cause}"))
    }
}

impl Signature {
    pub fn new(armored: &str) -> Self {
        Self(armored.trim().replace('\r', "") + "\n")
    }

    /// The key or certificate that it names. `None` if it is malformed.
    pub fn key(&self) -> Option<KeyData> {
        Some(self.parsed().ok()?.public_key().clone())
    }

    fn parsed(&self) -> ssh_key::Result<SshSig> {
        SshSig::from_pem(self.0.trim())
    }

    fn verify(&self, text: &str) -> ssh_key::Result<()> {
        let mut signature = self.parsed()?;
        if let Some(certificate) = signature.public_key().certificate() {
            // This proves only who issued it. The policy says whether that issuer is trusted, and checks the dates.
            let issuer = certificate.signature_key().fingerprint(HashAlg::Sha256);
            certificate.validate_at(certificate.valid_after(), [&issuer])?;
            let key = certificate.public_key().clone();
            signature =
                SshSig::new(key, signature.namespace(), signature.hash_alg(), signature.signature().clone())?;
        }
        PublicKey::from(signature.public_key().clone()).verify(NAMESPACE, text.as_bytes(), &signature)
    }
}
