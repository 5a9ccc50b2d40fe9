package sarif

// The objects of SARIF 2.1.0 that a log uses, under the standard's names. What is not set is left out, because GitHub
// takes no empty strings and no negative index. Libraries for the format would link an HTTP client into every run.

type sarifLog struct {
	Schema  string      `json:"$schema"`
	Runs    []runObject `json:"runs"`
	Version string      `json:"version"`
}

type runObject struct {
	AutomationDetails  automationDetails           `json:"automationDetails,omitzero"`
	ColumnKind         string                      `json:"columnKind"`
	Invocations        []invocation                `json:"invocations"`
	Language           string                      `json:"language"`
	NewlineSequences   []string                    `json:"newlineSequences"`
	OriginalURIBaseIDs map[string]artifactLocation `json:"originalUriBaseIds,omitempty"`
	Results            []resultObject              `json:"results"`
	Tool               tool                        `json:"tool"`
}

type automationDetails struct {
	ID string `json:"id"`
}

type invocation struct {
	ExecutionSuccessful        bool                 `json:"executionSuccessful"`
	ToolExecutionNotifications []notificationObject `json:"toolExecutionNotifications,omitempty"`
}

type notificationObject struct {
	Level     Level            `json:"level"`
	Locations []locationObject `json:"locations,omitempty"`
	Message   message          `json:"message"`
}

type tool struct {
	Driver *toolComponent `json:"driver"`
}

type toolComponent struct {
	IsComprehensive bool                  `json:"isComprehensive"`
	Language        string                `json:"language"`
	Name            string                `json:"name"`
	Rules           []reportingDescriptor `json:"rules"`
	Version         string                `json:"version,omitempty"`
}

type reportingDescriptor struct {
	DefaultConfiguration reportingConfiguration `json:"defaultConfiguration"`
	FullDescription      message                `json:"fullDescription"`
	Help                 message                `json:"help"`
	ID                   string                 `json:"id"`
	Name                 string                 `json:"name"`
	Properties           propertyBag            `json:"properties,omitzero"`
	ShortDescription     message                `json:"shortDescription"`
}

type reportingConfiguration struct {
	Enabled bool  `json:"enabled"`
	Level   Level `json:"level"`
}

type propertyBag struct {
	Tags []string `json:"tags"`
}

type resultObject struct {
	CodeFlows           []codeFlow        `json:"codeFlows,omitempty"`
	Fixes               []fixObject       `json:"fixes,omitempty"`
	Kind                string            `json:"kind"`
	Level               Level             `json:"level"`
	Locations           []locationObject  `json:"locations"`
	Message             message           `json:"message"`
	PartialFingerprints map[string]string `json:"partialFingerprints,omitempty"`
	RelatedLocations    []locationObject  `json:"relatedLocations,omitempty"`
	RuleID              string            `json:"ruleId"`
	RuleIndex           int               `json:"ruleIndex"`
}

type codeFlow struct {
	Message     message      `json:"message,omitzero"`
	ThreadFlows []threadFlow `json:"threadFlows"`
}

type threadFlow struct {
	Locations []threadFlowLocation `json:"locations"`
}

type threadFlowLocation struct {
	Importance string         `json:"importance"`
	Location   locationObject `json:"location,omitzero"`
}

type fixObject struct {
	ArtifactChanges []*artifactChange `json:"artifactChanges"`
	Description     message           `json:"description,omitzero"`
}

type artifactChange struct {
	ArtifactLocation artifactLocation `json:"artifactLocation"`
	Replacements     []replacement    `json:"replacements"`
}

type replacement struct {
	DeletedRegion   region          `json:"deletedRegion"`
	InsertedContent artifactContent `json:"insertedContent,omitzero"`
}

type artifactContent struct {
	Text string `json:"text"`
}

type locationObject struct {
	ID               int               `json:"id,omitzero"`
	LogicalLocations []logicalLocation `json:"logicalLocations,omitempty"`
	Message          message           `json:"message,omitzero"`
	PhysicalLocation physicalLocation  `json:"physicalLocation,omitzero"`
}

type logicalLocation struct {
	FullyQualifiedName string `json:"fullyQualifiedName"`
}

type physicalLocation struct {
	ArtifactLocation artifactLocation `json:"artifactLocation"`
	Region           region           `json:"region,omitzero"`
}

type artifactLocation struct {
	URI       string `json:"uri"`
	URIBaseID string `json:"uriBaseId,omitempty"`
}

type region struct {
	EndColumn   int `json:"endColumn,omitzero"`
	EndLine     int `json:"endLine"`
	StartColumn int `json:"startColumn,omitzero"`
	StartLine   int `json:"startLine"`
}

type message struct {
	Markdown string `json:"markdown,omitempty"`
	Text     string `json:"text"`
}
