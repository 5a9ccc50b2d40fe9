using UnrealBuildTool;

public class Outpost : ModuleRules
{
	public Outpost(ReadOnlyTargetRules Target) : base(Target)
	{
		PublicDependencyModuleNames.AddRange(new string[] { "Core", "CoreUObject", "Engine", "NetCore" });
	}
}
