#include "diff/reports.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.h"
#include "diff/report_page.h"

namespace fieldbake {
namespace {

/// Safe in HTML and XML, between tags or quotes. XML has no way at all to write a control character, U+FFFE
/// or U+FFFF.
std::string escape(std::string_view text) {
  std::string safe;
  for (const char byte : decode_text(text)) {
    if (std::string_view("<>&\"'\n\t").find(byte) != std::string_view::npos) {
      safe += fmt::format("&#{};", int(byte));
    } else if (static_cast<unsigned char>(byte) < ' ') {
      safe += "\uFFFD";
    } else {
      safe += byte;
      if (safe.ends_with("\uFFFE") || safe.ends_with("\uFFFF")) safe.replace(safe.size() - 3, 3, "\uFFFD");
    }
  }
  return safe;
}

std::string base64(std::string_view bytes) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (size_t i = 0; i < bytes.size(); i += 3) {
    const size_t count = std::min<size_t>(3, bytes.size() - i);
    uint32_t group = 0;
    for (size_t k = 0; k < count; ++k) group |= static_cast<uint8_t>(bytes[i + k]) << (16 - 8 * k);
    for (size_t k = 0; k < 4; ++k) text += k <= count ? kDigits[group >> (18 - 6 * k) & 63] : '=';
  }
  return text;
}

size_t count_errors(std::span<const Comparison> results) {
  return std::ranges::count_if(results, [](const Comparison& result) { return result.error.has_value(); });
}

size_t count_skipped(std::span<const Comparison> results) {
  return std::ranges::count(results, true, &Comparison::is_skipped);
}

size_t count_differences(std::span<const Comparison> results) {
  return std::ranges::count(results, false, &Comparison::ok) - count_errors(results);
}

std::string table_row(const Comparison& result, size_t index) {
  std::string name = escape(result.name);
  if (!result.reason.empty()) name = fmt::format("<a href=\"#file{}\">{}</a>", index, name);
  for (const std::string& warning : result.warnings)
    name += fmt::format("<br><span class=dim>Warning: {}</span>", escape(warning));
  const std::string start = fmt::format("<tr><td class={}>{}<td>{}",
                                        result.is_skipped ? "dim"
                                        : result.ok()     ? "pass"
                                                          : "fail",
                                        outcome_of(result), name);
  if (!result.measures) return start + "<td><td><td><td>\n";
  const Measures& measures = *result.measures;
  return fmt::format("{}<td>{}<td>{:.3g}<td>{:.3g}<td>{}\n", start, measures.failing, measures.max_abs,
                     measures.rmse, measures.flip ? fmt::format("{:.4f}", *measures.flip) : "");
}

void write_section(const Comparison& result, size_t index, Sink sink) {
  const Illustrations& pictures = result.pictures;
  const auto figure = [&](std::string_view png, std::string_view label) {
    if (png.empty()) return;
    sink(fmt::format(
        "<figure><figcaption>{0}</figcaption><img alt=\"{0}\" src=\"data:image/png;base64,{1}\"></figure>\n",
        label, base64(png)));
  };
  sink(fmt::format("<section id=file{}><h2>{}</h2>\n<p class=fail>{}</p>\n", index, escape(result.name),
                   escape(result.reason)));
  if (!pictures.golden.empty()) {
    sink(fmt::format("<p class=dim>{}. Cyan marks NaN and infinity.</p>\n<div class=pictures>\n",
                     escape(pictures.caption)));
    figure(pictures.golden, "Golden");
    figure(pictures.actual, "Actual");
    figure(pictures.heat, "Heat map");
    sink("</div>\n");
    if (result.measures) {
      sink(
          "<div class=wipe><span>Golden</span><span>Actual</span><i></i>"
          "<input type=range step=0.1 aria-label=\"Wipe from golden to actual\"></div>\n");
    }
  }
  sink("</section>\n");
}

}  // namespace

std::string outcome_of(const Comparison& result) {
  if (result.is_skipped) return "skipped";
  if (!result.update.empty()) return result.update;
  return result.ok() ? "ok" : result.error ? "error" : "differs";
}

std::string summarize(std::span<const Comparison> results) {
  const size_t differences = count_differences(results), errors = count_errors(results);
  const size_t count = results.size() - count_skipped(results);
  const std::string files = fmt::format("{} file{}", count, count == 1 ? "" : "s");
  const size_t updates = results.size() - std::ranges::count(results, "", &Comparison::update);
  if (differences + errors == 0 && updates > 0) return fmt::format("{} of {} updated", updates, files);
  if (differences + errors == 0) return fmt::format("{} match{}", files, count == 1 ? "es" : "");
  if (differences == 0) return fmt::format("{} of {} could not be compared", errors, files);
  return fmt::format("{} of {} differ{}{}", differences, files, differences == 1 ? "s" : "",
                     errors > 0 ? fmt::format(", and {} could not be compared", errors) : "");
}

void write_junit(std::span<const Comparison> results, std::string_view suite, Sink sink) {
  const std::string counts =
      fmt::format(R"(name="{}" tests="{}" failures="{}" errors="{}" skipped="{}")", escape(suite),
                  results.size(), count_differences(results), count_errors(results), count_skipped(results));
  sink(fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0}>\n",
                   counts));
  for (const Comparison& result : results) {
    sink(fmt::format(R"(    <testcase classname="{}" name="{}")", escape(suite),
                     escape(result.test_name.empty() ? result.name : result.test_name)));
    std::string body;
    if (result.is_skipped) body = "      <skipped message=\"another scene failed first\"/>\n";
    if (!result.ok()) {
      body = fmt::format("      <{0} message=\"{1}\">{1}</{0}>\n", result.error ? "error" : "failure",
                         escape(result.reason));
    }
    if (!result.warnings.empty())
      body += fmt::format("      <system-err>{}</system-err>\n",
                          escape("warning: " + join(result.warnings, "\nwarning: ")));
    sink(body.empty() ? "/>\n" : fmt::format(">\n{}    </testcase>\n", body));
  }
  sink("  </testsuite>\n</testsuites>\n");
}

void write_html(std::span<const Comparison> results, std::string_view title, Sink sink) {
  sink(fmt::format(
      "<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n"
      "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n"
      "<title>{0}</title>\n<style>{1}</style>\n<script>{2}</script>\n<h1>{0}</h1>\n<p class=dim>{3}</p>\n",
      summarize(results), kReportStyle, kReportScript, escape(title)));
  sink("<table>\n<tr><th>Result<th>File<th>Failing<th>Largest error<th>RMS error<th>FLIP\n");
  for (const bool ok : {false, true}) {
    for (size_t i = 0; i < results.size(); ++i) {
      if (results[i].reason.empty() == ok) sink(table_row(results[i], i));
    }
  }
  sink("</table>\n");
  for (size_t i = 0; i < results.size(); ++i) {
    if (!results[i].reason.empty()) write_section(results[i], i, sink);
  }
  sink("</html>\n");
}

}  // namespace fieldbake
