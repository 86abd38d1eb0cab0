// Zips, workbooks and the binary formats that are not read.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include "sim/io/packed/archive.hpp"
#include "sim/io/packed/workbook.hpp"
#include "sim/io/text/input_file.hpp"
#include "tests/sim/io/files.hpp"

namespace roadsense::test {
namespace {

struct Downloads : Files {
  std::string rows(const std::string& bytes) { return rows_of(speeds(map, bytes)); }

  RoadMap map = tables("id,x,y\na,0,0\nb,100,0\n", "from,to\na,b\n");
};

/// Cells of style 1 to 4 are a date, a date and time as pandas has it, a time, and a speed.
std::string workbook(const std::vector<std::string>& sheets, const std::string& settings = "") {
  std::vector<std::pair<std::string, std::string>> parts;
  std::string listed;
  std::string links =
      "<Relationship Id='s' Target='styles.xml'/><Relationship Id='t' "
      "Target='/xl/sharedStrings.xml'/>";
  for (std::size_t i = 1; i <= sheets.size(); ++i) {
    listed += fmt::format("<sheet name='Sheet {0}' r:id='r{0}'/>", i);
    links += fmt::format("<Relationship Id='r{0}' Target='worksheets/{0}.xml'/>", i);
    parts.emplace_back(fmt::format("xl/worksheets/{}.xml", i),
                       "<worksheet><sheetData>" + sheets[i - 1] + "</sheetData></worksheet>");
  }
  parts.emplace_back("xl/workbook.xml", "<workbook>" + settings + listed + "</workbook>");
  parts.emplace_back("xl/_rels/workbook.xml.rels", "<Relationships>" + links + "</Relationships>");
  parts.emplace_back("xl/sharedStrings.xml",
                     "<sst><si><r><t>ti</t></r><r><t>me</t></r><rPh><t>x</t></rPh></si>"
                     "<si><t>a</t></si></sst>");
  parts.emplace_back("xl/styles.xml",
                     "<styleSheet><numFmt numFmtId='164' formatCode='YYYY-MM-DD HH:MM:SS'/>"
                     "<numFmt numFmtId='165' formatCode='[Red]0.0 &quot;km/h&quot;'/>"
                     "<cellStyleXfs><xf numFmtId='14'/></cellStyleXfs><cellXfs><xf numFmtId='0'/>"
                     "<xf numFmtId='14'/><xf numFmtId='164'/><xf numFmtId='20'/>"
                     "<xf numFmtId='165'/></cellXfs></styleSheet>");
  return zipped(parts);
}

const std::string kSheet =
    "<row r='2'><c r='A2' t='s'><v>0</v></c><c r='B2' t='s'><v>1</v></c>"
    "<c r='C2' t='inlineStr'><is><t>b</t></is></c></row>"
    "<row><c s='2'><v>45356.333333333299</v></c><c r='C3' s='4'><f>1+1</f><v>12.125</v></c></row>"
    "<row><c s='2'><v>45356.336805555555</v></c><c><v>80</v></c></row>";

}  // namespace

TEST_CASE_FIXTURE(Downloads, "a table is read from anywhere in a zip") {
  const std::string table = "time,a,b\n0,50,60\n";
  CHECK(rows(zipped({{"2024/march.csv", table}, {"README.txt", "x"}, {"__MACOSX/._m", "x"}})) ==
        "0: 50 60\n");
  const std::string several = zipped({{"in/Stops.txt", table}, {"in/trips.txt", "x"}});
  CHECK_REFUSED(rows(several), "is a zip of 2 files, such as 'in/Stops.txt', 'in/trips.txt'");
  const auto feed = write("feed.zip", several);
  CHECK(read_whole_file(find_file(feed, {"stops.txt"})) == table);
  CHECK(find_file(feed, {"shapes.txt"}).empty());
  CHECK(files_on_disk(feed / "in/trips.txt") == std::vector{feed});
  CHECK_REFUSED(read_whole_file(feed / "shapes.txt"), "is not in the zip");
  CHECK_REFUSED(rows(several.substr(0, several.size() - 30)), "damaged or cut short");
  CHECK_REFUSED(rows(zipped({{"a.csv.gz", gzipped(table)}})), "unpack it");
}

TEST_CASE_FIXTURE(Downloads, "a network is read from a zip, within the limit on growth") {
  const std::string osm = osm_grid(osm_way(9, {1, 2}, "highway=primary"));
  CHECK(network_from("a.zip", zipped({{"x/town.osm", osm}})).network.size() == 2);
  const std::string gmns = zipped({{"x/node.csv", "node_id,x_coord,y_coord\n1,0,0\n2,90,0\n"},
                                   {"x/link.csv", "link_id,from_node_id,to_node_id\nl,1,2\n"}});
  CHECK(ids_of(network_from("b.zip", gmns)) == Names{"l"});
  const std::string bomb = "<osm>" + repeated("<a/>", 4'000'000) + "</osm>";
  CHECK_REFUSED(network_from("c.zip", zipped({{"a.osm", bomb}})), "200 times its size");
  CHECK_REFUSED(network_from("d.zip", zipped({{"1/a.shp", bomb}, {"1/b.shp", ""}})), "200 times");
}

TEST_CASE_FIXTURE(Downloads, "a workbook's only table is read, with its dates") {
  const std::string note = "<row><c t='s'><v>1</v></c></row>";
  CHECK(rows(workbook({note, kSheet})) == "0: - 12.125\n300: 80 -\n");
  CHECK(speeds(map, workbook({kSheet})).times_s.front() == 1709625600);
  CHECK_REFUSED(rows(workbook({kSheet, kSheet})), "the sheets 'Sheet 1', 'Sheet 2'; name one");

  const std::string times = "<row><c s='1'><v>43894</v></c><c s='3'><v>0.34375</v></c></row>";
  const auto book = write("mac.xlsx", workbook({kSheet, times}, "<workbookPr date1904='1'/>"));
  CHECK(sheet_as_csv(book / "sheet 2") == "\"2024-03-05\",\"08:15:00.000\",\n");
  CHECK_REFUSED(rows(workbook({"<row r='1048576'><c r='XFD1048576'/></row>"})), "too large");
}

TEST_CASE_FIXTURE(Downloads, "a binary table is named, with the Python that reads it") {
  using namespace std::string_literals;
  for (const auto& [bytes, words] : {std::pair{"PAR1\x15\x04secret\0"s,
                                               "Parquet file; in Python, read it with frame = "
                                               "pandas.read_parquet(\"speeds\")"},
                                     {"\x89HDF\r\n\x1A\nsecret"s, "pandas.read_hdf"},
                                     {"\x80\x04\x95secret"s, "is a pickle"},
                                     {zipped({{"data.npy", "secret"}, {"more.npy", ""}}), "npz"},
                                     {"\n\r\n\x03secret\x12"s, "not UTF-8 text"}}) {
    const std::string fault = fault_of([&, &bytes = bytes] { rows(bytes); });
    CHECK_SAYS(fault, words);
    CHECK(fault.find("secret") == std::string::npos);
  }
}

TEST_CASE_FIXTURE(Downloads, "spaces and bars may part the cells") {
  const std::string right = "0: 50 60\n300: 40 45\n";
  CHECK(rows("time a b\n0 50 60\n300 40 45\n") == right);
  CHECK(rows("  time    a   b\n2024-03-05 08:00   50  60 \n2024-03-05 08:05 40 45\n") == right);
  CHECK(rows("date time a b\n2024-03-05 08:00 50 60\n2024-03-05 08:05 40 45\n") == right);
  CHECK(rows("time|a|b\n0|50|60\n300|40|45\n") == right);
  CHECK(rows("Speeds today\nBy us\ntime,a,b\n2024-03-05 08:00,50,60\n2024-03-05 08:05,40,45\n") ==
        right);
}

}  // namespace roadsense::test
