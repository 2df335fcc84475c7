#include "runtime/platform/http.hpp"

#include <curl/curl.h>

#include <memory>
#include <stdexcept>

namespace backstep::runtime {
namespace {

std::size_t append(const char* bytes, std::size_t /*one*/, std::size_t size, void* reply) {
    std::string& body = static_cast<HttpReply*>(reply)->body;
    if (body.size() + size > kMaxHttpReplyBytes) return 0;
    body.append(bytes, size);
    return size;
}

}  // namespace

HttpReply ask_localhost(std::uint16_t port, const std::string& method, const std::string& path,
                        const std::string& json, Micros patience) {
    static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
    const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> request(curl_easy_init(), curl_easy_cleanup);
    const std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers(
        curl_slist_append(nullptr, "Content-Type: application/json"), curl_slist_free_all);
    if (started != CURLE_OK || !request) throw std::runtime_error("cannot start libcurl");

    HttpReply reply;
    const std::string url = "http://localhost:" + std::to_string(port) + path;
    curl_easy_setopt(request.get(), CURLOPT_URL, url.c_str());
    curl_easy_setopt(request.get(), CURLOPT_PROXY, "");
    curl_easy_setopt(request.get(), CURLOPT_CUSTOMREQUEST, method.c_str());
    curl_easy_setopt(request.get(), CURLOPT_HTTPHEADER, headers.get());
    if (!json.empty()) curl_easy_setopt(request.get(), CURLOPT_POSTFIELDS, json.c_str());
    curl_easy_setopt(request.get(), CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(request.get(), CURLOPT_TIMEOUT_MS, static_cast<long>(patience / kMillisecond));
    curl_easy_setopt(request.get(), CURLOPT_WRITEFUNCTION, append);
    curl_easy_setopt(request.get(), CURLOPT_WRITEDATA, &reply);
    if (const CURLcode result = curl_easy_perform(request.get()); result != CURLE_OK)
        throw std::runtime_error(curl_easy_strerror(result));
    long status = 0;
    curl_easy_getinfo(request.get(), CURLINFO_RESPONSE_CODE, &status);
    reply.status = static_cast<int>(status);
    return reply;
}

}  // namespace backstep::runtime
