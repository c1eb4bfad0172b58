package timing

import "strings"

// titleOf is empty unless name is a built-in calendar's code.
func titleOf(name string) string {
	if builtIn(name) == nil {
		return ""
	}
	if country, _, regional := strings.Cut(name, "-"); regional {
		return titles[country] + ", " + titles[name]
	}
	return titles[name]
}

var titles = map[string]string{
	weekdaysName: "Monday to Friday", "ecb": "Euro payments",

	"at": "Austria", "au": "Australia", "be": "Belgium", "br": "Brazil", "ca": "Canada", "ch": "Switzerland",
	"cy": "Cyprus", "cz": "Czechia", "de": "Germany", "dk": "Denmark", "ee": "Estonia", "es": "Spain",
	"fi": "Finland", "fr": "France", "gb": "England and Wales", "gr": "Greece", "hr": "Croatia", "hu": "Hungary",
	"ie": "Ireland", "is": "Iceland", "it": "Italy", "jp": "Japan", "lt": "Lithuania", "lu": "Luxembourg",
	"mt": "Malta", "nl": "Netherlands", "no": "Norway", "nz": "New Zealand", "pl": "Poland", "pt": "Portugal",
	"ro": "Romania", "se": "Sweden", "si": "Slovenia", "sk": "Slovakia", "us": "United States",
	"za": "South Africa",

	"au-act": "Australian Capital Territory", "au-nsw": "New South Wales", "au-nt": "Northern Territory",
	"au-qld": "Queensland", "au-sa": "South Australia", "au-tas": "Tasmania", "au-vic": "Victoria",
	"au-wa": "Western Australia",

	"ch-ag": "Aargau", "ch-ai": "Appenzell Innerrhoden", "ch-ar": "Appenzell Ausserrhoden", "ch-be": "Bern",
	"ch-bl": "Basel-Landschaft", "ch-bs": "Basel-Stadt", "ch-fr": "Fribourg", "ch-ge": "Geneva",
	"ch-gl": "Glarus", "ch-gr": "Graubünden", "ch-ju": "Jura", "ch-lu": "Lucerne", "ch-ne": "Neuchâtel",
	"ch-nw": "Nidwalden", "ch-ow": "Obwalden", "ch-sg": "St Gallen", "ch-sh": "Schaffhausen",
	"ch-so": "Solothurn", "ch-sz": "Schwyz", "ch-tg": "Thurgau", "ch-ti": "Ticino", "ch-ur": "Uri",
	"ch-vd": "Vaud", "ch-vs": "Valais", "ch-zg": "Zug", "ch-zh": "Zurich",

	"de-bb": "Brandenburg", "de-be": "Berlin", "de-bw": "Baden-Württemberg", "de-by": "Bavaria",
	"de-hb": "Bremen", "de-he": "Hesse", "de-hh": "Hamburg", "de-mv": "Mecklenburg-Western Pomerania",
	"de-ni": "Lower Saxony", "de-nw": "North Rhine-Westphalia", "de-rp": "Rhineland-Palatinate",
	"de-sh": "Schleswig-Holstein", "de-sl": "Saarland", "de-sn": "Saxony", "de-st": "Saxony-Anhalt",
	"de-th": "Thuringia",
}
