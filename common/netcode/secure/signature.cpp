#include "netcode/secure/signature.hpp"

#include <sodium.h>

namespace backstep::netcode {
namespace {

constexpr int kAlphabet = sodium_base64_VARIANT_URLSAFE_NO_PADDING;

struct SigningKeys {
    explicit SigningKeys(const Secret& seed) {
        start_sodium();
        crypto_sign_seed_keypair(verifying.data(), signing.data(), seed.data());
    }
    ~SigningKeys() { wipe(signing); }
    SigningKeys(const SigningKeys&) = delete;
    SigningKeys& operator=(const SigningKeys&) = delete;

    VerifyingKey verifying{};
    Block<crypto_sign_SECRETKEYBYTES> signing{};
};

}  // namespace

VerifyingKey verifying_key(const Secret& seed) {
    return SigningKeys(seed).verifying;
}

Signature sign(ByteView message, const Secret& seed) {
    Signature signature{};
    crypto_sign_detached(signature.data(), nullptr, octets(message), message.size(),
                         SigningKeys(seed).signing.data());
    return signature;
}

bool verify(ByteView message, ByteView signature, const VerifyingKey& key) {
    start_sodium();
    return signature.size() == crypto_sign_BYTES &&
           crypto_sign_verify_detached(octets(signature), octets(message), message.size(), key.data()) == 0;
}

std::string base64url(ByteView bytes) {
    std::string text(sodium_base64_encoded_len(bytes.size(), kAlphabet), '\0');
    sodium_bin2base64(text.data(), text.size(), octets(bytes), bytes.size(), kAlphabet);
    text.pop_back();
    return text;
}

std::optional<Bytes> parse_base64url(std::string_view text) {
    text = text.substr(0, text.find_last_not_of('=') + 1);
    Bytes bytes(text.size() + 1);
    std::size_t size = 0;
    if (sodium_base642bin(writable_octets(bytes), bytes.size(), text.data(), text.size(), nullptr, &size,
                          nullptr, kAlphabet) != 0)
        return std::nullopt;
    bytes.resize(size);
    return bytes;
}

}  // namespace backstep::netcode
